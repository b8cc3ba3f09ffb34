# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "stateful.py"
# 6ed68d 238a88 921870 4cf51c a7ab1e a729c4 d77924 3e7559 cf398b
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


def test_tank():
    tank = Tank()
    assert tank.capacity == 10
    assert tank.litres == 0


def test_tank_full():
    tank = Tank.full(1)
    assert tank.capacity == 1
    assert tank.litres == 1


def test_tank_litres():
    tank = Tank()
    assert tank.litres == 0


def test_tank_litres_setter():
    tank = Tank()
    tank.litres = 1
    assert tank.litres == 1


def test_tank_fill_when_litres_plus_litres_is_at_most_capacity():
    tank = Tank.full(1)
    result = tank.fill(-1)
    assert result is tank
    assert tank.litres == 0


def test_tank_fill_when_litres_plus_litres_equals_capacity():
    tank = Tank(capacity=1)
    result = tank.fill(1)
    assert result is tank
    assert tank.litres == 1


def test_tank_fill_raises_when_litres_plus_litres_exceeds_capacity():
    tank = Tank()
    with pytest.raises(OverflowError, match="the tank would spill"):
        tank.fill(11)


def test_tank_drain():
    tank = Tank.full(2)
    result = tank.drain()
    assert result == 2
    assert tank.litres == 0
