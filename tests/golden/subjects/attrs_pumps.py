# gen-tests: --max-executions 4000
import attrs
from attrs import validators


@attrs.define
class Pump:
    fuel: str = attrs.field(validator=validators.in_(["diesel", "petrol"]))
    litres: float = attrs.field(validator=validators.gt(0))
    number: int = attrs.field(default=1)

    @number.validator
    def _is_installed(self, attribute, value):
        if value == 7:
            raise ValueError("pump 7 was removed")

    def cost(self) -> float:
        return self.litres * (1.5 if self.fuel == "diesel" else 2)
