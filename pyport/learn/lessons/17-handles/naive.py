def scaledBy(factors, x):
    scalers = []
    for factor in factors.ravel():
        scalers.append(lambda x: factor * x)  # noqa: B023
    return [scale(x) for scale in scalers]
