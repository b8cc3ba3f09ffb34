# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "untyped.py"
# d8f9f7 ee7901 651e8d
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
        pytest.param({"lines": [{"price": 1}]}, 1, id="with_single_order"),
        pytest.param({"lines": [{"price": 0.5, "count": 2}]}, 1.0, id="plain"),
    ],
)
def test_total(order, expected):
    assert total(order) == expected


@pytest.mark.parametrize(
    ("customer", "expected"),
    [
        pytest.param(
            SimpleNamespace(
                is_member=True,
                greeting=lambda *args, **kwargs: 1,
                name="c",
            ),
            "C",
            id="is_member",
        ),
        pytest.param(
            SimpleNamespace(
                is_member=False,
                greeting=lambda *args, **kwargs: 1,
                name="a",
            ),
            1,
            id="not_is_member",
        ),
    ],
)
def test_label(customer, expected):
    assert label(customer) == expected
