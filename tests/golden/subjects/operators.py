class Bag:
    def __init__(self, *items: int) -> None:
        self.items = list(items)

    def __len__(self) -> int:
        return len(self.items)

    def __contains__(self, item: int) -> bool:
        return item in self.items

    def __getitem__(self, index: int) -> int:
        return self.items[index]

    def __setitem__(self, index: int, item: int) -> None:
        self.items[index] = item

    def __delitem__(self, index: int) -> None:
        del self.items[index]

    def __add__(self, other: "Bag") -> "Bag":
        return Bag(*self.items, *other.items)

    def __iadd__(self, item: int) -> "Bag":
        self.items.append(item)
        return self

    def __neg__(self) -> int:
        return -sum(self.items)

    def __lt__(self, other: "Bag") -> bool:
        return len(self) < len(other)

    def __repr__(self) -> str:
        return f"Bag{self.items}"
