def excerpt(x, first, last):
    return x.ravel()[int(first) : int(last)]
