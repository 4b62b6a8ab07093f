import numpy as np
import pytest
from scipy.io import savemat

from parity_tests.bayes_files import assert_same_workspace, edited, write_sets
from pyport.pipelines import postings, threshold_sweep, train_test


def test_train_test(octave, data_dir, tmp_path):
    run = train_test()
    assert_same_workspace(octave.run_script("train", "test"), run)
    assert (run.folder, list(run.subsets)) == (data_dir, [400, 100, 50])
    workspace = edited(octave, tmp_path, 100, "-100").run_script("train", "test")
    assert_same_workspace(workspace, run.subsets[100])


def test_train_test_takes_only_the_sets_that_the_folder_has(tmp_path):
    assert train_test(write_sets(tmp_path)).subsets == {}
    (tmp_path / "train-labels-50.txt").write_text("1\n")
    with pytest.raises(FileNotFoundError, match=r"train-features-50\.txt"):
        train_test(tmp_path)


def test_postings(octave):
    assert_same_workspace(octave.run_script("postings"), postings())


def test_postings_with_own_sentences(octave):
    sentences = ["", "Stupid dog!", "stupid\tstupid  steak\nhow", "stupid\N{NO-BREAK SPACE}dog"]
    workspace = octave.run_script("postings", variables={"sentences": sentences})
    assert_same_workspace(workspace, postings(sentences))
    assert postings("stupid dog").sentences == ["stupid dog"]


def test_postings_published_figures():
    run = postings()
    assert (len(run.vocabList), run.pAb, run.classes.tolist()) == (32, 0.5, [[0], [1]])
    assert round(run.p0V[0, run.vocabList.index("my")], 4) == -2.6391
    assert round(run.p1V[0, run.vocabList.index("stupid")], 4) == -2.5455


@pytest.mark.slow
def test_threshold_sweep(octave, small_data):
    workspace = octave.using(data=small_data).run_script("threshold_sweep", seed=1)
    run = threshold_sweep(small_data)
    assert_same_workspace(workspace, run)
    assert (run.m, run.trainnum, run.folder) == (31, 18, small_data)


def test_the_first_of_equally_good_thresholds_is_the_best(octave, own_data):
    random = np.random.default_rng(1)
    ytest = random.integers(0, 2, (50, 1))
    Xtest = random.random((50, 6)) < 0.2 + 0.6 * ytest
    savemat(own_data / "spamTest.mat", {"Xtest": Xtest * 1.0, "ytest": ytest * 1.0})
    thresholds = [0, 0.5, 0.5001, 1]
    workspace = octave.using(data=own_data).run_script(
        "threshold_sweep", variables={"thresholds": thresholds}, seed=7
    )
    assert (workspace["accuracies"] == workspace["best_accuracy"]).sum() == 2
    assert_same_workspace(workspace, threshold_sweep(own_data, seed=7, thresholds=thresholds))


@pytest.mark.course
def test_threshold_sweep_published_figure(octave):
    workspace = octave.run_script("threshold_sweep", variables={"thresholds": 0.5})
    run = threshold_sweep(thresholds=0.5)
    assert_same_workspace(workspace, run)
    assert (run.m, run.trainnum) == (1000, 600)
    assert round(run.best_accuracy, 1) == 0.9  # "about 90%", on the author's own mails


@pytest.mark.parametrize("thresholds", [[], [-0.1], [0.5, 1.1], [np.nan]])
def test_thresholds_must_be_probabilities(thresholds):
    with pytest.raises(ValueError, match="thresholds must be"):
        threshold_sweep(thresholds=thresholds)


def test_a_split_needs_two_mails(tmp_path):
    savemat(tmp_path / "spamTest.mat", {"Xtest": np.eye(2), "ytest": [0, 1]})
    assert threshold_sweep(tmp_path).trainnum == 1
    savemat(tmp_path / "spamTest.mat", {"Xtest": [[1, 0]], "ytest": 1})
    with pytest.raises(ValueError, match="has one mail"):
        threshold_sweep(tmp_path)
