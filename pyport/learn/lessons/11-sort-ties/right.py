import numpy as np


def heaviestFirst(weights):
    return np.argsort(-weights.ravel(), kind="stable") + 1
