# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "lazy.py"
# c5f6fb 851ae9 4c874d 295ea8
"""Regression tests for `lazy`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import itertools
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("lazy") as guarded:
    from lazy import first, multiples, running


def test_running():
    assert list(running([1])) == [1]


def test_multiples():
    result = list(itertools.islice(multiples(2), 12))
    assert result == [2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24]


def test_first():
    assert first(iter([])) == -1
