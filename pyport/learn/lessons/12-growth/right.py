import numpy as np


def tally(ids):
    counts = np.zeros(int(ids.max(initial=0)))
    for id in ids.ravel():
        counts[int(id) - 1] = np.sum(ids == id)
    return counts
