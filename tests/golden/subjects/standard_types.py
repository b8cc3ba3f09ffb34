import uuid
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from pathlib import Path


def due(day: date, grace: timedelta) -> date:
    return day + grace if day.weekday() < 5 else day


def in_utc(moment: datetime) -> datetime:
    return moment.replace(tzinfo=timezone.utc)


def with_tax(net: Decimal) -> Decimal:
    return net * Decimal("1.2")


def half(share: Fraction) -> Fraction:
    return share / 2


def backup_of(path: Path, key: uuid.UUID) -> tuple[Path, uuid.UUID]:
    return path.parent / "backup", key
