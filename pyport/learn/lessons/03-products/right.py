def twoSteps(A):
    return A @ A
