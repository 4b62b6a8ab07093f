import numpy as np


def tally(ids):
    counts = np.array([])
    for id in ids.ravel():
        counts[int(id) - 1] = np.sum(ids == id)
    return counts
