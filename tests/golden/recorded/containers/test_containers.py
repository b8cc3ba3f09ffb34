# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "containers.py"
# 86c814 3ea6d6 269f1c 6f5cdf fd3815
"""Regression tests for `containers`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import collections
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("containers") as guarded:
    from containers import commonest, merge, rotate, tags


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        pytest.param(["c"], {"c": 1}, id="word"),
        pytest.param([""], {}, id="not_word"),
    ],
)
def test_commonest(words, expected):
    assert commonest(words) == expected


def test_rotate():
    queue = collections.deque([1, 2])
    rotate(queue, 1)
    assert queue == collections.deque([2, 1])


def test_merge():
    assert merge({"A": 1, "text": 1}, {"text": 1}) == {"A": 1, "text": 2}


def test_tags():
    assert sorted(tags({"A"})) == ["A", "new", "sale"]
