"""Kernels and training sets that the SVM tests share."""

import importlib

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import pyport
from pyport.parity import Handle

# pyport.svmTrain is the function; tests of the module's limits need the module.
svm_train_module = importlib.import_module("pyport.svmTrain")

POLYNOMIAL = Handle("@(a, b) (a' * b + 1) * (a' * b + 1)", python=lambda a, b: (a @ b + 1) ** 2)
# Not symmetric, so it shows the order of the arguments.
LOPSIDED = Handle("@(a, b) a' * b + a(1) / 8", python=lambda a, b: a @ b + a[0] / 8)


def gaussian(sigma):
    return Handle(
        "@(a, b) gaussianKernel(a, b, s)",
        {"s": sigma},
        python=lambda a, b: pyport.gaussianKernel(a, b, sigma),
    )


def unnamed_gaussian(sigma, times=1.0):
    """A multiple of the Gaussian that Octave takes for a generic kernel."""
    return Handle(
        "@(a, b) t * exp(-sum((a - b).^2) / (2 * s^2))",
        {"s": sigma, "t": times},
        python=lambda a, b: times * pyport.gaussianKernel(a, b, sigma),
    )


def in_python(kernel):
    return kernel.python if isinstance(kernel, Handle) else kernel


def train(X, Y, C, kernel, *options, seed=1, **keywords):
    pyport.rand("twister", seed)
    return pyport.svmTrain(X, Y, C, in_python(kernel), *options, **keywords)


def numbers(model):
    """Return a model of either side without its kernel, to compare with assert_same_value."""
    fields = model if isinstance(model, dict) else vars(model)
    return {name: fields[name] for name in ("X", "y", "b", "alphas", "w")}


def clouds(m, n=2, seed=0):
    """Two overlapping classes. The values are eighths, so every BLAS gives the same X * X'."""
    rng = np.random.default_rng(seed)
    Y = (np.arange(m) % 2.0)[:, None]
    return np.round(8 * (rng.normal(size=(m, n)) + Y)) / 8, Y


@st.composite
def training_sets(draw, elements, max_rows=10, max_columns=3):
    m, n = draw(st.integers(2, max_rows)), draw(st.integers(1, max_columns))
    X = draw(arrays(np.float64, (m, n), elements=elements, fill=st.nothing()))
    others = draw(st.lists(st.sampled_from([0.0, 1.0]), min_size=m - 2, max_size=m - 2))
    return X, np.array(draw(st.permutations([0.0, 1.0, *others])))[:, None]
