import math


def decibels(power: float, reference: float = 0.001) -> float:
    if power <= 0:
        return -math.inf
    return 10 * math.log10(power / reference)


def roots(b: float, c: float) -> list[complex]:
    half = (b * b / 4 - c + 0j) ** 0.5
    return [-b / 2 - half, -b / 2 + half]


def thirds(total: int) -> tuple[float, float]:
    return total / 3, total / 4
