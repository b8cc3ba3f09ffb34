# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "frames.py"
# 60886b ba1c65 5d8cca
"""Regression tests for `frames`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import sys
from pathlib import Path

import pandas as pd

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("frames") as guarded:
    from frames import spread, with_totals


def test_with_totals():
    result = with_totals(pd.DataFrame({"price": [1, 2, 1]}))
    assert result.to_dict("list") == {"price": [1, 2, 1], "total": [2, 4, 2]}
    assert result.T.to_dict("list") == {0: [1, 2], 1: [2, 4], 2: [1, 2]}
    assert result.attrs == {}


def test_spread():
    assert spread(pd.Series([2, 2, 1])) == 1.0
