import numpy as np


def nearest(x):
    return np.round(x)
