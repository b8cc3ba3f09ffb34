# gen-tests: --max-executions 1200
from sqlalchemy import ForeignKey, func, select
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column, relationship


class Base(DeclarativeBase):
    pass


class Room(Base):
    __tablename__ = "rooms"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    seats: Mapped[int]


class Booking(Base):
    __tablename__ = "bookings"
    id: Mapped[int] = mapped_column(primary_key=True)
    room_id: Mapped[int] = mapped_column(ForeignKey("rooms.id"))
    room: Mapped[Room] = relationship()
    guests: Mapped[int]


def book(session: Session, name: str, guests: int) -> None:
    room = session.scalar(select(Room).where(Room.name == name))
    if room is None:
        raise LookupError("no such room")
    if guests > room.seats:
        raise ValueError("too many guests")
    session.add(Booking(room=room, guests=guests))
    session.commit()


def count_large(session: Session) -> int:
    return session.scalar(select(func.count(Room.id)).where(Room.seats >= 20))
