def toColumns(x, height):
    return x.reshape(int(height), -1, order="F")
