def distinctWords(words):
    return sorted(set(words))
