# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "texts.py"
# 15cc7e df8e14 bbd6e8 a0fe57 65aa54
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
    assert initials("a\nb") == "A.B."


@pytest.mark.parametrize(
    "line",
    [
        pytest.param("#", id="line_starts_with_hash"),
        pytest.param("A", id="equals_is_not_in_line"),
    ],
)
def test_setting(line):
    assert setting(line) is None


def test_setting_when_equals_is_in_line():
    assert setting("=") == ("", "")


def test_banner():
    result = banner("\n")
    assert len(result) == 602
    assert result[:40] == "========================================"
    assert result[-40:] == "========================================"
