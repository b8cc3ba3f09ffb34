# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "floats.py"
# 2d8f91 89f601 87ed02 65698f
"""Regression tests for `floats`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import math
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("floats") as guarded:
    from floats import decibels, roots, thirds


@pytest.mark.parametrize(
    ("power", "expected"),
    [
        pytest.param(0.5, pytest.approx(26.989700043, rel=1e-9), id="power_exceeds_0"),
        pytest.param(0.0, -math.inf, id="power_is_at_most_0"),
    ],
)
def test_decibels(power, expected):
    assert decibels(power) == expected


def test_roots():
    result = roots(0.5, 0.5)
    assert result == [
        pytest.approx(
            complex(-0.25000000000000006, -0.6614378277661477),
            rel=1e-9,
            abs=0,
        ),
        pytest.approx(
            complex(-0.24999999999999997, 0.6614378277661477),
            rel=1e-9,
            abs=0,
        ),
    ]


def test_thirds():
    assert thirds(1) == pytest.approx((0.33333333333, 0.25), rel=1e-9)
