def zScores(X):
    return (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
