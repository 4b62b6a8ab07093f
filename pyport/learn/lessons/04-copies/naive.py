def toSigns(Y):
    Y[Y == 0] = -1
    return Y
