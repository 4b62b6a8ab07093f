import numpy as np


def wordTotals(counts):
    return np.sum(counts)
