"""Possible faults for `operators`, written by gen-tests.

Each test makes a call that fails although its input looks valid.
"""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("operators") as guarded:
    from operators import Bag


@pytest.mark.xfail(
    raises=IndexError,
    strict=True,
    reason="IndexError in Bag.__getitem__, line 12",
)
def test_bag_lookup():
    bag = Bag()
    _ = bag[1]


@pytest.mark.xfail(
    raises=IndexError,
    strict=True,
    reason="IndexError in Bag.__setitem__, line 15",
)
def test_bag_item_assignment():
    bag = Bag()
    bag[1] = 1


@pytest.mark.xfail(
    raises=IndexError,
    strict=True,
    reason="IndexError in Bag.__delitem__, line 18",
)
def test_bag_item_deletion():
    bag = Bag()
    del bag[1]


# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "operators.py"
# d98ef6 87979c a92019 5200b4
