# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "signatures.py"
# 5a1151 079083 797648 300c3d
"""Regression tests for `signatures`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("signatures") as guarded:
    from signatures import join
    from signatures import test_ready as subject_test_ready


def test_join_when_size_is_not_in_labels():
    assert join("a") == "a"


def test_join_when_size_is_in_labels():
    assert join(":", size=2) == "::2"


@pytest.mark.parametrize(
    ("list_value", "expected"),
    [
        pytest.param(4, True, id="list_exceeds_3"),
        pytest.param(3, False, id="list_is_at_most_3"),
    ],
)
def test_test_ready(list_value, expected):
    assert subject_test_ready(list_value) is expected
