"""Regression tests for `stateful`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("stateful") as guarded:
    from stateful import Tank


@pytest.fixture
def tank():
    return Tank()


def test_tank():
    tank = Tank()
    assert tank.capacity == 10
    assert tank.litres == 0


def test_tank_full():
    tank = Tank.full(10)
    assert tank.capacity == 10
    assert tank.litres == 10


def test_tank_litres(tank):
    assert tank.litres == 0


def test_tank_litres_setter(tank):
    tank.litres = 5
    assert tank.litres == 5


def test_tank_litres_setter_with_existing_capacity():
    tank = Tank.full(1)
    tank.litres = 5
    assert tank.litres == 1


def test_tank_fill(tank):
    result = tank.fill(10)
    assert result is tank
    assert tank.litres == 10


def test_tank_fill_with_negative_litres():
    tank = Tank.full(10)
    result = tank.fill(-5)
    assert result is tank
    assert tank.litres == 5


def test_tank_fill_raises_tank_would_spill(tank):
    with pytest.raises(OverflowError, match="the tank would spill"):
        tank.fill(20)


def test_tank_drain():
    tank = Tank.full(10)
    result = tank.drain()
    assert result == 10
    assert tank.litres == 0


# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "stateful.py"
# 6ed68d 715b7e 238a88 018e5e 316714 cb8cdc 51de72 9b8696 d6ec4c 82cd4a d4c98c
