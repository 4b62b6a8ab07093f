import numpy as np


def heaviestFirst(weights):
    return np.argsort(weights.ravel())[::-1] + 1
