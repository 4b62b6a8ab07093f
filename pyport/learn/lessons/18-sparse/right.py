from scipy.sparse import coo_array


def countMatrix(M):
    documents, tokens = M[:, :2].T.astype(int)
    return coo_array((M[:, 2], (documents - 1, tokens - 1))).toarray()
