# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "standard_types.py"
# 7c44b8 b0a88d 123113 3c9349 f037ac 6fa823 08e44d
"""Regression tests for `standard_types`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import datetime
import decimal
import sys
import uuid
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("standard_types") as guarded:
    from standard_types import backup_of, due, half, in_utc, with_tax


@pytest.fixture(autouse=True)
def isolated():
    """Keep each test apart from the machine and from the other tests."""
    decimal.setcontext(decimal.Context(prec=28))


@pytest.mark.parametrize(
    ("day", "expected"),
    [
        pytest.param(
            datetime.date(2, 2, 2),
            datetime.date(2, 2, 2),
            id="weekday_is_at_least_5",
        ),
        pytest.param(
            datetime.date(2024, 1, 19),
            datetime.date(2024, 1, 20),
            id="weekday_is_below_5",
        ),
    ],
)
def test_due(day, expected):
    assert due(day, datetime.timedelta(days=1, seconds=1)) == expected


def test_in_utc():
    result = in_utc(datetime.datetime(1, 2, 1, 1, 1))
    assert result == datetime.datetime(1, 2, 1, 1, 1, tzinfo=datetime.UTC)


def test_with_tax():
    assert with_tax(Decimal(2)) == Decimal("2.4")


def test_half():
    assert half(Fraction(2, 1)) == Fraction(1, 1)


def test_backup_of():
    result = backup_of(Path("a.txt"), uuid.UUID(int=1))
    assert result == (Path("backup"), uuid.UUID("00000000-0000-0000-0000-000000000001"))
