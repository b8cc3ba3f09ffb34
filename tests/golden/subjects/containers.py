from collections import Counter, deque


def commonest(words: list[str]) -> Counter:
    return Counter(word for word in words if word)


def rotate(queue: deque[int], steps: int) -> None:
    queue.rotate(steps)


def merge(prices: dict[str, int], extra: dict[str, int]) -> dict[str, int]:
    return {key: value + extra.get(key, 0) for key, value in prices.items()}


def tags(first: set[str]) -> list[str]:
    return list(first | {"new", "sale"})
