def textWidth(text):
    return len(text.encode())
