def distinctWords(words):
    return list(dict.fromkeys(words))
