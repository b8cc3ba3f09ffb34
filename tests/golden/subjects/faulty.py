def mean(values: list[float]) -> float:
    return sum(values) / len(values)


def grade(points: int) -> str:
    if points > 50:
        return "pass"
    if points < 50:
        return "fail"


class Name:
    def __init__(self, text: str) -> None:
        self.text = text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Name) and self.text.lower() == other.text.lower()

    def __hash__(self) -> int:
        return len(self.text) + sum(map(ord, self.text))
