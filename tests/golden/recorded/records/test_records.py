# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "records.py"
# ddfada 8f7eaf 319742
"""Regression tests for `records`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("records") as guarded:
    from records import Access, Box, Point, may_write, place


@pytest.mark.parametrize(
    ("options", "shared", "expected"),
    [
        pytest.param(
            {"scale": 1},
            False,
            Box(corner=Point(x=2, y=2), access=Access.READ),
            id="not_shared",
        ),
        pytest.param(
            {"scale": 2},
            True,
            Box(corner=Point(x=4, y=2), access=Access.READ | Access.WRITE),
            id="shared",
        ),
    ],
)
def test_place(options, shared, expected):
    assert place(Point(2, 2), options, shared) == expected


@pytest.mark.parametrize(
    ("access", "expected"),
    [
        pytest.param(Access.WRITE, True, id="write_is_in_access"),
        pytest.param(Access.READ, False, id="write_is_not_in_access"),
    ],
)
def test_may_write(access, expected):
    assert may_write(access) is expected
