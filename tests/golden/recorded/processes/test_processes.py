"""Regression tests for `processes`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("processes") as guarded:
    from processes import revision


replace = gen_tests_support.replace


def test_revision_returns_none(replace):
    mock_run = replace(
        subprocess,
        "run",
        return_value=subprocess.CompletedProcess([], 1, "pear", ""),
    )
    result = revision("docs")
    assert result is None
    mock_run.assert_called_once_with(
        ["vcs", "id", "docs"],
        capture_output=True,
        text=True,
    )


def test_revision(replace):
    mock_run = replace(
        subprocess,
        "run",
        return_value=subprocess.CompletedProcess([], 0, " pear ", "error"),
    )
    result = revision("docs")
    assert result == "pear"
    mock_run.assert_called_once_with(
        ["vcs", "id", "docs"],
        capture_output=True,
        text=True,
    )


# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "processes.py"
# e0c7cb 67fd93 81ab1e 3a0fd8
