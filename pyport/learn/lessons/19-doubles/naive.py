def firstFew(x, n):
    return x[:, :n]
