import numpy as np


def bestScore(scores):
    return np.max(scores)
