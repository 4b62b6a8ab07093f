import numpy as np


def bestScore(scores):
    return np.nanmax(scores)
