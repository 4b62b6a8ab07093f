def brighter(image):
    return image + 100
