"""A first attempt: one function is wrong, one is wrong only sometimes, and one is missing."""

import numpy as np


def standardize(x):
    mu = x.mean(axis=0)
    sigma = x.std(axis=0)
    return (x - mu) / sigma


def round_to(x, step):
    return np.round(np.divide(x, step)) * step
