import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyport
from parity_tests.bayes_files import (
    TRAIN,
    TRAIN_LABELS,
    assert_same_workspace,
    edited,
    triplets,
    write_set,
    write_sets,
)
from pyport.parity import OctaveError, assert_same_value


@pytest.fixture(scope="module")
def five(octave, tmp_path_factory):
    """An Octave whose train.m is set for five documents."""
    return edited(octave, tmp_path_factory.mktemp("five"), 5)


@pytest.fixture(scope="module")
def clean(five, tmp_path_factory):
    return five.using(data=write_sets(tmp_path_factory.mktemp("clean"))).run_script("train")


def test_real_documents(octave, data_dir):
    trained = pyport.train()
    assert_same_workspace(octave.run_script("train"), trained, "spmatrix", "train_matrix")
    assert trained.folder == data_dir
    assert repr(trained) == "<Trained on 700 documents and 2500 tokens>"


@pytest.mark.parametrize("size", [50, 100, 400])
def test_the_smaller_sets(octave, tmp_path, size):
    workspace = edited(octave, tmp_path, size, f"-{size}").run_script("train")
    assert_same_workspace(workspace, pyport.train(subset=size))


@settings(max_examples=15)
@given(features=triplets(5), labels=st.permutations([0, 0, 1, 1, 1]))
def test_any_triplets(five, tmp_path_factory, features, labels):
    folder = write_set(tmp_path_factory.mktemp("any"), "train", features, labels)
    workspace = five.using(data=folder).run_script("train")
    assert_same_workspace(workspace, pyport.train(folder), "spmatrix", "train_matrix")


@pytest.mark.parametrize("label", [0, 1])
def test_one_class(five, tmp_path, label):
    write_sets(tmp_path, train_labels=[label] * 5)
    assert_same_workspace(five.using(data=tmp_path).run_script("train"), pyport.train(tmp_path))


def test_the_current_folder_comes_before_the_bundled_set(tmp_path, monkeypatch):
    monkeypatch.delenv("PYPORT_DATA")
    monkeypatch.chdir(write_sets(tmp_path))
    assert pyport.train().folder == tmp_path
    assert pyport.train(numTokens=10**7).numTokens == 10**7


def test_repeated_triplets_add_up(clean, tmp_path):
    write_sets(tmp_path, train=[(1, 1, 1), (1, 1, 2), *TRAIN[1:]])
    assert_same_value(clean["train_matrix"], pyport.train(tmp_path).train_matrix, strict=True)


def test_last_documents_with_no_words(five, tmp_path):
    write_sets(tmp_path, train=TRAIN[:3])
    assert_same_workspace(five.using(data=tmp_path).run_script("train"), pyport.train(tmp_path))


def test_mends_other_than_700_documents(octave, clean, tmp_path):
    write_sets(tmp_path)
    assert octave.using(data=tmp_path).run_script("train")["prob_spam"] == 2 / 700
    assert_same_workspace(clean, pyport.train(tmp_path))


def test_mends_one_document_in_a_class(octave, five, tmp_path):
    write_sets(tmp_path, train_labels=[1, 0, 0, 0, 0])
    assert isinstance(five.using(data=tmp_path).run_script("train")["prob_tokens_spam"], float)
    # A second spam with no words changes no count, and keeps sum from collapsing.
    padded = write_sets(tmp_path / "padded", train_labels=[1, 0, 0, 0, 0, 1])
    workspace = edited(octave, tmp_path / "six", 6).using(data=padded).run_script("train")
    trained = pyport.train(tmp_path)
    assert_same_value(workspace["prob_tokens_spam"], trained.prob_tokens_spam, strict=True, ulps=0)
    assert trained.prob_spam == 1 / 5


def test_mends_labels_of_minus_one(five, clean, tmp_path):
    write_sets(tmp_path, train_labels=[2 * label - 1 for label in TRAIN_LABELS])
    assert five.using(data=tmp_path).run_script("train")["prob_spam"] == 1
    assert_same_workspace(clean, pyport.train(tmp_path))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace(" ", "\t").replace("\n", "\r\n").encode("utf-16"),
        lambda text: ("document,token,count\n" + text.replace(" ", ",")).encode("utf-8-sig"),
        lambda text: text.replace(" ", ";").replace("\n", "\n\n").encode(),
        lambda text: text.replace(" ", ".00000000e+00   ").rstrip().encode(),
    ],
    ids=["notepad", "spreadsheet", "semicolons", "save -ascii"],
)
def test_files_as_people_save_them(clean, tmp_path, saved):
    features = write_sets(tmp_path) / "train-features.txt"
    features.write_bytes(saved(features.read_text()))
    (tmp_path / "train-labels.txt").write_bytes(saved(" ".join(map(str, TRAIN_LABELS))))
    assert_same_workspace(clean, pyport.train(tmp_path))


@pytest.mark.parametrize(
    ("triplet", "message"),
    [
        ((0, 1, 1), "line 8: the document id is 0; the ids look zero-based"),
        ((1, 0, 1), "line 8: the token id is 0; the ids look zero-based"),
        ((6, 1, 1), "line 8: this is document 6, but .*train-labels.txt has labels for only 5"),
        ((1, 2501, 1), "line 8: this is token 2501, but the dictionary has only 2500"),
        ((1, 10**12, 1), "line 8: the token id is 1000000000000, above the limit"),
    ],
)
def test_refuses_ids_out_of_range(five, tmp_path, triplet, message):
    write_sets(tmp_path, train=[*TRAIN, triplet])
    with pytest.raises(OctaveError):
        five.using(data=tmp_path).run_script("train")
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=f"train-features.txt, {message}"):
            pyport.train(tmp_path)
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()


def test_refuses_labels_1_and_2(five, tmp_path):
    write_sets(tmp_path, train_labels=[label + 1 for label in TRAIN_LABELS])
    assert five.using(data=tmp_path).run_script("train")["prob_spam"] == 1
    with pytest.raises(ValueError, match=r"train-labels\.txt, line 1: the label is 2"):
        pyport.train(tmp_path)


def test_refuses_the_labels_of_a_larger_set(octave, tmp_path):
    write_sets(tmp_path, train_labels=[0, 1] * 350)
    assert octave.using(data=tmp_path).run_script("train")["prob_spam"] == 0.5
    with pytest.raises(ValueError, match=r"has 700 labels, but .* ends at document 5, so they do"):
        pyport.train(tmp_path)
    write_sets(tmp_path, train=[*TRAIN, (700, 1, 0)], train_labels=[0, 1] * 350)  # as it advises
    assert pyport.train(tmp_path).numTrainDocs == 700


@pytest.mark.parametrize(("documents", "most_labels"), [(5, 15), (60, 80)])
def test_ten_or_a_quarter_of_the_labels_may_be_spare(tmp_path, documents, most_labels):
    write_set(tmp_path, "train", [(1, 1, 1), (documents, 1, 1)], [0] * most_labels)
    assert pyport.train(tmp_path).numTrainDocs == most_labels
    write_set(tmp_path, "train", [(1, 1, 1), (documents, 1, 1)], [0] * (most_labels + 1))
    with pytest.raises(ValueError, match="do not match"):
        pyport.train(tmp_path)


def test_refuses_a_count_too_large_to_be_exact(tmp_path):
    assert pyport.train(write_sets(tmp_path, train=[(5, 1, 2**53)])).nonspam_wc == 2**53
    with pytest.raises(ValueError, match="line 8: the count is above the limit"):
        pyport.train(write_sets(tmp_path, train=[*TRAIN, (1, 1, 2**53 + 2)]))


def test_another_dictionary_size(five, tmp_path):
    text = five.source("train").read_text(encoding="utf-8").replace("2500", "3000")
    (write_sets(tmp_path, train=[*TRAIN, (2, 3000, 1)]) / "train.m").write_text(text, "utf-8")
    workspace = five.using(tmp_path, data=tmp_path).run_script("train")
    assert_same_workspace(workspace, pyport.train(tmp_path, numTokens=3000))


def test_a_huge_matrix_stays_sparse(tmp_path):
    trained = pyport.train(write_set(tmp_path, "train", [(300, 1, 1)], [0] * 300), numTokens=10**6)
    assert trained.spmatrix.shape == (300, 10**6)
    with pytest.raises(ValueError, match="300x1000000 matrix is above the limit"):
        _ = trained.train_matrix


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"numTokens": 0}, ValueError, "numTokens must be from 1 to 10,000,000, but is 0"),
        ({"numTokens": 10**7 + 1}, ValueError, "numTokens must be from 1"),
        ({"numTokens": 1}, ValueError, "the dictionary has only 1 "),
        ({"subset": "50"}, TypeError, "subset must be an integer, not str"),
        ({"subset": 7}, FileNotFoundError, "train-features-7.txt"),
    ],
)
def test_refuses_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        pyport.train(**options)
