def extremes(x):
    low = x.min()  # noqa: F841
    high = x.max()  # noqa: F841
