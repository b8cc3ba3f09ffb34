# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "files.py"
# 15a85a 583800 2329ff 724cdb 074fac 782330 909d6a
"""Regression tests for `files`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import builtins
import contextlib
import errno
import io
import os
import sys
from pathlib import Path
from unittest import mock

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("files") as guarded:
    import files
    from files import motto, note, width


@pytest.fixture
def fake_file():
    """Serve a fixed path from memory, and collect what is written to it."""
    with contextlib.ExitStack() as stack:

        def patch(owner, name, path, fake):
            real = getattr(owner, name)

            def either(file, *args, **kwargs):
                return (fake if str(file) == path else real)(file, *args, **kwargs)

            stack.enter_context(mock.patch.object(owner, name, either))

        def serve(path, text="", error=None):
            written = []

            def fake_open(file, mode="r", *args, **kwargs):
                if error:
                    raise error(path)
                data = text.encode() if "b" in mode else text
                handle = mock.mock_open(read_data=data)()
                handle.write, handle.writelines = written.append, written.extend
                return handle

            def fake_stat(file, **kwargs):
                if error is FileNotFoundError:
                    raise error(errno.ENOENT, "No such file", path)
                return os.stat_result((0o100644, 0, 0, 1, 0, 0, len(text), 0, 0, 0))

            for owner in (builtins, io, Path):
                patch(owner, "open", path, fake_open)
            for owner in (os, Path):
                patch(owner, "stat", path, fake_stat)
            return written

        yield serve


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
