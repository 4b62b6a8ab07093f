def score(model, x):
    return x @ model["w"] + model["b"]
