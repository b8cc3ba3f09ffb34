# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "faulty.py"
# 77bef8 71d685 99cfa3 5ae8c8 40a78c a6f9f2 d880a5 c88203 f8907d
"""Regression tests for `faulty`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("faulty") as guarded:
    from faulty import Name, grade, mean


def test_mean():
    assert mean([0.5, 0.5]) == 0.5


def test_grade_when_points_is_at_least_50():
    assert grade(50) is None


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        pytest.param(51, "pass", id="points_exceeds_50"),
        pytest.param(49, "fail", id="points_is_below_50"),
    ],
)
def test_grade(points, expected):
    assert grade(points) == expected


def test_name():
    assert Name("A").text == "A"


def test_name_eq_when_text_is_other_text():
    name = Name("A")
    same = name
    assert name == same


def test_name_eq_when_text_is_not_other_text():
    name = Name("A")
    assert (name == Name("o")) is False


def test_name_eq_when_other_is_not_name():
    name = Name("A")
    other = None
    assert (name == other) is False


def test_name_hash():
    name = Name("b")
    assert hash(name) == hash(name)
