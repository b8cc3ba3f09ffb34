"""Regression tests for `asynchronous`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import asyncio
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support
from gen_tests_support import first_items

with gen_tests_support.guard("asynchronous") as guarded:
    from asynchronous import countdown, double


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        (5, 10),
        (0, 0),
    ],
)
def test_double(number, expected):
    assert asyncio.run(double(number)) == expected


def test_double_raises_must_not_be_negative():
    with pytest.raises(ValueError, match="must not be negative"):
        asyncio.run(double(-1))


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        (1, [1]),
        (2, [2, 1]),
    ],
)
def test_countdown(start, expected):
    assert asyncio.run(first_items(countdown(start))) == expected


# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "asynchronous.py"
# 707a2c fc8d46 e95519 b82027
