"""Regression tests for `untyped`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("untyped") as guarded:
    from untyped import label, total


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ({"lines": [{"price": 100}, {"price": 250}, {"price": 40}]}, 390),
        ({"lines": [{"price": 100, "count": 3}]}, 300),
    ],
)
def test_total(order, expected):
    assert total(order) == expected


@pytest.mark.parametrize(
    ("customer", "expected"),
    [
        (
            SimpleNamespace(
                is_member=False,
                greeting=lambda *args, **kwargs: 5,
                name="alpha",
            ),
            5,
        ),
        (
            SimpleNamespace(
                is_member=True,
                greeting=lambda *args, **kwargs: 5,
                name="alpha",
            ),
            "ALPHA",
        ),
    ],
)
def test_label(customer, expected):
    assert label(customer) == expected


# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "untyped.py"
# d8f9f7 7ba664 749613
