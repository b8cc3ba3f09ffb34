# gen-tests: --hypothesis
def encode(text: str) -> list[int]:
    return [ord(letter) + 1 for letter in text]


def decode(codes: list[int]) -> str:
    return "".join(chr(code - 1) for code in codes)


def clamp(level: int) -> int:
    return max(0, min(level, 100))


def ranked(scores: list[int]) -> list[int]:
    return sorted(scores, reverse=True)
