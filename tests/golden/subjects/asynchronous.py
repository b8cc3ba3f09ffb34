from collections.abc import AsyncIterator


async def double(number: int) -> int:
    if number < 0:
        raise ValueError("must not be negative")
    return 2 * number


async def countdown(start: int) -> AsyncIterator[int]:
    for number in range(start, 0, -1):
        yield number
