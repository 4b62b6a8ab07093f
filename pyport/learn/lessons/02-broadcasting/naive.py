def residuals(X, w, y):
    return X @ w.ravel() - y
