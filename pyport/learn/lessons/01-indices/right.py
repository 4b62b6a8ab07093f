def excerpt(x, first, last):
    return x.ravel()[int(first) - 1 : int(last)]
