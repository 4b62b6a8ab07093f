def scaledBy(factors, x):
    scalers = []
    for factor in factors.ravel():
        scalers.append(lambda x, factor=factor: factor * x)
    return [scale(x) for scale in scalers]
