import abc
from typing import Protocol


class Scale(Protocol):
    unit: str

    def weigh(self, item: str) -> int: ...


class Tariff(abc.ABC):
    @abc.abstractmethod
    def rate(self) -> int: ...

    def price(self, grams: int) -> int:
        return self.rate() * grams


def reading(scale: Scale) -> str:
    grams = scale.weigh("parcel")
    return "heavy" if grams > 500 else f"{grams} {scale.unit}"
