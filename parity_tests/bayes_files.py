"""Small feature and label files for train.m and test.m, and Octave's answer on them."""

import dataclasses
import re

import numpy as np
from hypothesis import strategies as st
from scipy import sparse

from pyport.parity import assert_same_value

# Both scripts' last token is used, and so is each class's last document: the clean form.
TRAIN = [(1, 1, 3), (1, 2500, 1), (2, 2, 2), (3, 1, 1), (3, 3, 4), (4, 2, 5), (5, 4, 1)]
TRAIN_LABELS = [1, 0, 1, 0, 0]
TEST = [(1, 1, 4), (2, 2, 3), (2, 2500, 1), (3, 3, 2)]
TEST_LABELS = [1, 0, 1]


def write_set(folder, part, triplets, labels, suffix=""):
    folder.mkdir(exist_ok=True)
    lines = (" ".join(map(repr, triplet)) + "\n" for triplet in triplets)
    (folder / f"{part}-features{suffix}.txt").write_text("".join(lines))
    (folder / f"{part}-labels{suffix}.txt").write_text("".join(f"{label}\n" for label in labels))
    return folder


def write_sets(folder, train=TRAIN, train_labels=TRAIN_LABELS, test=TEST, test_labels=TEST_LABELS):
    write_set(folder, "train", train, train_labels)
    return write_set(folder, "test", test, test_labels)


def edited(octave, folder, documents, suffix=""):
    """Return an Octave whose train.m has another number of documents, as the course asks."""
    text = octave.source("train").read_text(encoding="utf-8")
    text, edits = re.subn(r"numTrainDocs = 700", f"numTrainDocs = {documents}", text)
    assert edits == 1
    folder.mkdir(exist_ok=True)
    text = re.sub(r"(features|labels)\.txt", rf"\1{suffix}.txt", text)
    (folder / "train.m").write_text(text, encoding="utf-8")
    return octave.using(folder)


def assert_same_workspace(workspace, result, *also):
    """Compare each field that stands for a script's variable, and the attributes in `also`."""
    for name in [*(f.name for f in dataclasses.fields(result) if f.compare), *also]:
        ulps = 0
        if name in ("log_a", "log_b"):
            # These come from BLAS, and two builds may add in different orders. The terms have one
            # sign, so each side is within an ulp for each of a document's tokens, and the prior.
            ulps = 2 * (int(np.count_nonzero(workspace["test_matrix"], axis=1).max()) + 1)
        got = getattr(result, name)
        assert_same_value({name: workspace[name]}, {name: got}, strict=True, ulps=ulps)


def triplets(documents):
    """Triplets in any order, with repeats, zero counts and fractions; the last place is used."""
    counts = st.sampled_from([0, 1, 1, 2, 7, 0.1, 1 / 3])
    entry = st.tuples(st.integers(1, documents), st.sampled_from([1, 2, 3, 4, 2500]), counts)
    return st.lists(entry, max_size=20).map(lambda entries: [*entries, (documents, 2500, 1)])


def forms(matrix):
    """The same whole numbers in each dtype, layout and container that has its own code path."""
    matrix = np.asarray(matrix, np.float64)
    every_other = np.asfortranarray(np.repeat(matrix, 2, axis=0))[::2]
    read_only = np.asfortranarray(matrix, np.uint8)
    read_only.flags.writeable = False
    return {
        "list": matrix.astype(int).tolist(),
        "by row": np.ascontiguousarray(matrix),
        "by column": np.asfortranarray(matrix),
        "strided": every_other,
        "uint8 as loaded": read_only,
        "csr": sparse.csr_array(matrix),
        "coo": sparse.coo_matrix(matrix),
    }
