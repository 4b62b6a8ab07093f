import numpy as np


def addUp(x):
    return np.cumsum(x)[-1]
