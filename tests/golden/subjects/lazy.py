from collections.abc import Iterable, Iterator


def running(values: Iterable[int]) -> Iterator[int]:
    total = 0
    for value in values:
        total += value
        yield total


def multiples(step: int) -> Iterator[int]:
    value = 0
    while True:
        value += step
        yield value


def first(values: Iterator[int]) -> int:
    return next(values, -1)
