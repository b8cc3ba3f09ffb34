# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "processes.py"
# 8717f4 e1835c 144797 546703
"""Regression tests for `processes`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import contextlib
import functools
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("processes") as guarded:
    from processes import revision


@pytest.fixture
def replace():
    """Put an autospecced mock in place of a collaborator, for one test."""
    with contextlib.ExitStack() as stack:

        def patch(owner, name, **behaviour):
            made = stack.enter_context(mock.patch.object(owner, name, autospec=True))
            for path, value in behaviour.items():
                *parents, last = path.split(".")
                setattr(functools.reduce(getattr, parents, made), last, value)
            return made

        yield patch


def test_revision_when_returncode_is_not_0(replace):
    mock_run = replace(
        subprocess,
        "run",
        return_value=subprocess.CompletedProcess([], 1, "c", ""),
    )
    result = revision("c")
    assert result is None
    mock_run.assert_called_once_with(["vcs", "id", "c"], capture_output=True, text=True)


def test_revision_when_returncode_is_0(replace):
    mock_run = replace(
        subprocess,
        "run",
        return_value=subprocess.CompletedProcess([], 0, "c", ""),
    )
    result = revision("c")
    assert result == "c"
    mock_run.assert_called_once_with(["vcs", "id", "c"], capture_output=True, text=True)
