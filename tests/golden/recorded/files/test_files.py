# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "files.py"
# a2c696 1b22e4 2329ff 724cdb 074fac 782330 909d6a
"""Regression tests for `files`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("files") as guarded:
    import files
    from files import motto, note, width


fake_file = gen_tests_support.fake_file


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """Keep each test apart from the machine and from the other tests."""
    monkeypatch.setattr(files, "JOURNAL", tmp_path / ".journal")


def test_width():
    note("")
    note("a")
    assert width("journal.old") == 0


def test_note_when_not_exists(tmp_path):
    result = note("a")
    assert result == tmp_path / ".journal"
    assert Path(".journal").read_text() == "A"


def test_motto_when_file_not_found_error_occurs(fake_file):
    fake_file("/etc/example-app/motto", error=FileNotFoundError)
    assert motto() == "none"


def test_motto(fake_file):
    fake_file("/etc/example-app/motto", "\n")
    assert motto() == ""
