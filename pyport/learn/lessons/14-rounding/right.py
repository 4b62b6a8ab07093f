import numpy as np


def nearest(x):
    return np.trunc(x + np.copysign(np.nextafter(0.5, 0), x))
