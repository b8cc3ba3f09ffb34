def _scale(size):
    return size * 2 if size > 9 else size


def shout(word: str) -> str:
    return word + "!"
