import numpy as np


def addUp(x):
    return np.sum(x)
