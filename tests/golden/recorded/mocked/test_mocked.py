"""Regression tests for `mocked`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("mocked") as guarded:
    import mocked
    from mocked import is_overdrawn


replace = gen_tests_support.replace


@pytest.mark.parametrize(
    ("balance", "expected"),
    [
        (0, False),
        (-1, True),
    ],
)
def test_is_overdrawn(replace, balance, expected):
    mock_ledger = replace(
        mocked,
        "Ledger",
        **{"return_value.balance.return_value": balance},
    )
    result = is_overdrawn("pear")
    assert result is expected
    mock_ledger.return_value.balance.assert_called_once_with("pear")


# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "mocked.py"
# 73fe1a 67fd93 d1e149
