import numpy as np


def countMatrix(M):
    documents, tokens = M[:, :2].T.astype(int)
    counts = np.zeros((documents.max(), tokens.max()))
    counts[documents - 1, tokens - 1] = M[:, 2]
    return counts
