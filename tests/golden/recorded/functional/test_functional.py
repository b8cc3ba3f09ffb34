# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "functional.py"
# 453f23 24864c 123632 f29294 2dd553 3b836a 1bc68d c87363 dafa99
"""Regression tests for `functional`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("functional") as guarded:
    from functional import Latch, adder, apply_twice, boxed, indented


def test_indented_as_context():
    manager = indented(10)
    with manager as result:
        pass
    assert result == "        "


def test_apply_twice():
    assert apply_twice(str, 1) == "1"


def test_adder():
    assert callable(adder(1))


def test_adder_result():
    function = adder(1)
    assert function(1) == 2


def test_boxed():
    assert callable(boxed(lambda x: x > 1))


def test_boxed_result():
    function = boxed(str)
    assert function() == [""]


def test_latch():
    assert Latch().uses == 0


def test_latch_as_context():
    latch = Latch()
    with latch as result:
        pass
    assert result is latch
    assert latch.uses == 1
