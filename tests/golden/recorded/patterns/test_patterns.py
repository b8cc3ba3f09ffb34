# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "patterns.py"
# 538a13 d15c28 a2f510
"""Regression tests for `patterns`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("patterns") as guarded:
    from patterns import region_of


@pytest.mark.parametrize(
    ("plate", "expected"),
    [
        pytest.param("CA-012", "province", id="found_is_not_ka"),
        pytest.param("KA-012", "capital", id="found_is_ka"),
    ],
)
def test_region_of(plate, expected):
    assert region_of(plate) == expected


def test_region_of_raises_when_not_found():
    with pytest.raises(ValueError, match=r"bad plate \(want AB-123\)"):
        region_of("a")
