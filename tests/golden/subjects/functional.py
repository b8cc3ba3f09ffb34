import contextlib
import functools
from collections.abc import Callable


def apply_twice(function: Callable[[int], int], start: int) -> int:
    return function(function(start))


def adder(step: int):
    return lambda number: number + step


def boxed(function):
    @functools.wraps(function)
    def wrapper(*args):
        return [function(*args)]

    return wrapper


@contextlib.contextmanager
def indented(depth: int):
    yield " " * min(depth, 8)


class Latch:
    def __init__(self) -> None:
        self.uses = 0

    def __enter__(self) -> "Latch":
        return self

    def __exit__(self, *error: object) -> None:
        self.uses += 1
