"""Regression tests for `texts`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("texts") as guarded:
    from texts import banner, initials, setting


def test_initials():
    assert initials("pear apple") == "P.A."


@pytest.mark.parametrize(
    "line",
    [
        "Pear=apple",
        "pear = apple",
    ],
)
def test_setting(line):
    assert setting(line) == ("pear", "apple")


@pytest.mark.parametrize(
    "line",
    [
        "#pear",
        "hello world",
    ],
)
def test_setting_returns_none(line):
    assert setting(line) is None


def test_banner():
    result = banner("Annual report")
    assert len(result) == 602
    assert result[:40] == "========================================"
    assert result[-40:] == "========================================"


# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "texts.py"
# 15cc7e 1bf4f9 008ab8 a8313f 886ce0
