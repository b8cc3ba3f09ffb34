# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "operators.py"
# f5ed62 83f9c0 c0bc07 906683 47f83b 80fa37 e9ccaa dbf956 620b3c 8619d2 9afc65 8369f2
# 6d137e 1eac2e f7b20f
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


def test_bag():
    bag = Bag()
    assert repr(bag) == "Bag[]"
    assert bag.items == []


def test_bag_len(bag):
    assert len(bag) == 0


def test_bag_contains_when_item_is_not_in_items(bag):
    assert (1 in bag) is False


def test_bag_contains_when_item_is_in_items():
    bag = Bag(2)
    assert 2 in bag


def test_bag_getitem():
    bag = Bag(1)
    assert bag[0] == 1


def test_bag_setitem():
    bag = Bag(2)
    bag[0] = 2
    assert repr(bag) == "Bag[2]"


def test_bag_delitem():
    bag = Bag(2)
    del bag[0]
    assert repr(bag) == "Bag[]"
    assert bag.items == []


def test_bag_add(bag):
    same = bag
    result = bag + same
    assert repr(result) == "Bag[]"
    assert result.items == []


def test_bag_iadd(bag):
    result = operator.iadd(bag, 1)
    assert result is bag
    assert repr(bag) == "Bag[1]"
    assert bag.items == [1]


def test_bag_neg():
    bag = Bag(1)
    assert -bag == -1


def test_bag_lt_when_self_length_is_at_least_other_length(bag):
    same = bag
    assert (bag < same) is False


def test_bag_lt_when_self_length_is_below_other_length(bag):
    assert bag < Bag(2)


def test_bag_repr(bag):
    assert repr(bag) == "Bag[]"
