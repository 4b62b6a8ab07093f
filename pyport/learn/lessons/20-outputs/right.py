def extremes(x):
    low = x.min()
    high = x.max()
    return low, high
