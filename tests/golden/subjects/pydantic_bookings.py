# gen-tests: --max-executions 4000
from typing import Annotated

from pydantic import BaseModel, Field, field_validator, model_validator


class Booking(BaseModel):
    room: Annotated[str, Field(pattern=r"^[A-C]\d\d$")]
    guests: int = Field(ge=1, le=6)
    children: int = 0
    note: str | None = Field(default=None, max_length=40)

    @field_validator("room")
    @classmethod
    def is_open(cls, room):
        if room == "B13":
            raise ValueError("that room is closed")
        return room

    @model_validator(mode="after")
    def has_an_adult(self):
        if self.children >= self.guests:
            raise ValueError("an adult must come")
        return self


def price(booking: Booking, nights: Annotated[int, Field(gt=0)]) -> int:
    return nights * (booking.guests * 30 - booking.children * 10)
