def firstFew(x, n):
    return x[:, : int(n)]
