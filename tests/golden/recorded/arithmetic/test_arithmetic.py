# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "arithmetic.py"
# c0044a dd003f 94157a
"""Regression tests for `arithmetic`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("arithmetic") as guarded:
    from arithmetic import triangle


@pytest.mark.parametrize(
    ("a", "b", "c", "expected"),
    [
        pytest.param(1, 1, 1, "equilateral", id="b_is_c"),
        pytest.param(1, 2, 2, "isosceles", id="b_is_c_and_a_is_not_in_b_or_c"),
        pytest.param(2, 2, 1, "isosceles", id="a_is_in_b_or_c"),
        pytest.param(3, 2, 4, "scalene", id="b_is_not_c"),
    ],
)
def test_triangle(a, b, c, expected):
    assert triangle(a, b, c) == expected


@pytest.mark.parametrize(
    ("a", "b", "c"),
    [
        pytest.param(1, 1, 2, id="a_plus_b_is_at_most_c"),
        pytest.param(1, 2, 1, id="a_plus_c_is_at_most_b"),
        pytest.param(2, 1, 1, id="b_plus_c_is_at_most_a"),
        pytest.param(2, 2, 0, id="min_is_at_most_0"),
    ],
)
def test_triangle_raises(a, b, c):
    with pytest.raises(ValueError, match="not a triangle"):
        triangle(a, b, c)
