# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "reversible.py"
# 1dbfac fd0f6f fd1515 920cd1 5fbd1f
"""Regression tests for `reversible`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("reversible") as guarded:
    from reversible import clamp, decode, encode, ranked


def test_encode():
    assert encode("c") == [100]


def test_decode():
    assert decode([1, 1]) == "\x00\x00"


@pytest.mark.parametrize(
    ("level", "expected"),
    [
        pytest.param(0, 0, id="with_zero_level"),
        pytest.param(159, 100, id="plain"),
    ],
)
def test_clamp(level, expected):
    assert clamp(level) == expected


def test_ranked():
    assert ranked([1, 2]) == [2, 1]
