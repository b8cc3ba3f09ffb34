# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "asynchronous.py"
# 707a2c 15a54d 94b3a7 a3e7b1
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
        pytest.param(2, 4, id="number_is_at_least_0"),
        pytest.param(0, 0, id="number_equals_0"),
    ],
)
def test_double(number, expected):
    assert asyncio.run(double(number)) == expected


def test_double_raises_when_number_is_below_0():
    with pytest.raises(ValueError, match="must not be negative"):
        asyncio.run(double(-1))


def test_countdown():
    assert asyncio.run(first_items(countdown(2))) == [2, 1]
