NAMES = []
LANGUAGE = "en"


class Ids:
    last = 0


def register(name: str) -> int:
    Ids.last += 1
    NAMES.append(name)
    return Ids.last if len(NAMES) < 2 else -Ids.last


def set_language(code: str) -> None:
    global LANGUAGE
    LANGUAGE = code.lower()
