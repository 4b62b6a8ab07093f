import numpy as np


def brighter(image):
    return np.clip(image + 100.0, 0, 255).astype(np.uint8)
