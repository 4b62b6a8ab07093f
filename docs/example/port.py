"""The finished port."""

import numpy as np

PARITY = {"outliers": {"zero_based": ["rows"]}}


def standardize(x):
    mu = np.mean(x, axis=0)
    sigma = np.std(x, axis=0, ddof=1)
    return (x - mu) / sigma


def outliers(x, limit):
    return np.flatnonzero((np.abs(standardize(x)) > limit).any(axis=1))


def round_to(x, step):
    steps = np.divide(x, step)
    return np.trunc(steps + np.copysign(0.49999999999999994, steps)) * step
