"""The pipelines as a scikit-learn user would write them: peer_pipelines.py NAME DATA

Each prints its headline figure, and none imports pyport.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat
from scipy.sparse import csr_matrix


def ex6_spam(folder: Path) -> float:
    """Return the accuracy on the test mails. It does not read and classify single mails."""
    from sklearn.svm import SVC

    train, test = loadmat(folder / "spamTrain.mat"), loadmat(folder / "spamTest.mat")
    X, Xtest = train["X"].astype(np.float32), test["Xtest"].astype(np.float32)
    fitted = SVC(C=0.1, kernel="precomputed").fit(X @ X.T, train["y"].ravel())
    return float(fitted.score(Xtest @ X.T, test["ytest"].ravel()))


def train_test(folder: Path) -> float:
    """Return the share of test documents that is wrong, for the full training set alone."""
    from sklearn.naive_bayes import MultinomialNB

    def read(part: str) -> tuple[Any, Any]:
        labels = np.loadtxt(folder / f"{part}-labels.txt", np.int64)
        documents, tokens, counts = np.loadtxt(folder / f"{part}-features.txt", np.int64).T
        return csr_matrix((counts, (documents - 1, tokens - 1)), (len(labels), 2500)), labels

    counts, labels = read("test")
    return float(np.mean(MultinomialNB().fit(*read("train")).predict(counts) != labels))


def threshold_sweep(folder: Path) -> float:
    """Return the best accuracy of the three thresholds that the benchmark tries."""
    from sklearn.naive_bayes import BernoulliNB

    data = loadmat(folder / "spamTest.mat")
    order = np.argsort(np.random.RandomState([1]).rand(len(data["ytest"])))
    X, y, cut = data["Xtest"][order], data["ytest"].ravel()[order], 6 * len(order) // 10
    spam = BernoulliNB(binarize=None).fit(X[:cut], y[:cut]).predict_proba(X[cut:])[:, 1]
    return max(float(np.mean((spam > threshold) == y[cut:])) for threshold in THRESHOLDS)


THRESHOLDS = (0.001, 0.5, 0.999)
PIPELINES = {f.__name__: f for f in (ex6_spam, train_test, threshold_sweep)}

if __name__ == "__main__":
    print(PIPELINES[sys.argv[1]](Path(sys.argv[2])))
