import numpy as np


def pickExamples(m, seed):
    np.random.seed(int(seed))
    return np.ceil(m * np.random.rand(4))
