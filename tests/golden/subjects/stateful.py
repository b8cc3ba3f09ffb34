class Tank:
    def __init__(self, capacity: int = 10) -> None:
        self.capacity = capacity
        self._litres = 0

    @classmethod
    def full(cls, capacity: int) -> "Tank":
        tank = cls(capacity)
        tank._litres = capacity
        return tank

    @property
    def litres(self) -> int:
        return self._litres

    @litres.setter
    def litres(self, value: int) -> None:
        self._litres = min(value, self.capacity)

    def fill(self, litres: int) -> "Tank":
        if self._litres + litres > self.capacity:
            raise OverflowError("the tank would spill")
        self._litres += litres
        return self

    def drain(self) -> int:
        litres, self._litres = self._litres, 0
        return litres
