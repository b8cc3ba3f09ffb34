"""Possible faults for `floats`, written by gen-tests.

Each test makes a call that fails although its input looks valid.
"""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("floats") as guarded:
    from floats import decibels


@pytest.mark.xfail(
    raises=ZeroDivisionError,
    strict=True,
    reason="ZeroDivisionError in decibels, line 7",
)
def test_decibels():
    decibels(0.5, reference=0.0)


# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "floats.py"
# def4d5 706d7c
