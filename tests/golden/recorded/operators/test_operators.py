"""Regression tests for `operators`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import operator
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("operators") as guarded:
    from operators import Bag


@pytest.fixture
def bag():
    return Bag()


def test_bag_length():
    bag = Bag(5)
    assert len(bag) == 1


def test_bag_contains_is_true():
    bag = Bag(5)
    assert 5 in bag


def test_bag_contains_is_false(bag):
    assert 5 not in bag


def test_bag_lookup():
    bag = Bag(5)
    assert bag[0] == 5


def test_bag_item_assignment():
    bag = Bag(5, 3)
    bag[1] = 8
    assert bag.items == [5, 8]


def test_bag_item_deletion():
    bag = Bag(5, 3)
    del bag[1]
    assert bag.items == [5]


def test_bag_add(bag):
    assert (bag + Bag()).items == []


def test_bag_iadd(bag):
    result = operator.iadd(bag, 5)
    assert result is bag
    assert bag.items == [5]


def test_bag_negate():
    bag = Bag(5)
    assert -bag == -5


def test_bag_less_than_is_true(bag):
    assert bag < Bag(5)


def test_bag_less_than_is_false(bag):
    assert (bag < Bag()) is False


def test_bag_repr(bag):
    assert repr(bag) == "Bag[]"


# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "operators.py"
# f5ed62 83f9c0 50ba1a f9f5de 5101e2 345ab2 b2e7a5 462076 5c0354 3863e4 741395 3781dd
# 3e1012 f7b20f
