from scipy.io import loadmat


def wordsInMail(file, k):
    data = loadmat(file, mat_dtype=True)
    x = data["Xtest"][int(k) - 1]
    return x @ x
