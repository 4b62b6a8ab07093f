def toSigns(Y):
    Y = Y.copy()
    Y[Y == 0] = -1
    return Y
