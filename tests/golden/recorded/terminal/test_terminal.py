# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "terminal.py"
# 741d0d 767251 a20686 061cc0 16e7f6
"""Regression tests for `terminal`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import io
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("terminal", variables={"SHOP_SITE": "example"}) as guarded:
    import terminal
    from terminal import main


@pytest.fixture(autouse=True)
def isolated(monkeypatch):
    """Keep each test apart from the machine and from the other tests."""
    monkeypatch.delenv("QUIET", raising=False)
    monkeypatch.setattr(terminal, "SITE", "example")


def test_main_when_quiet_is_1(monkeypatch):
    monkeypatch.setenv("QUIET", "1")
    with pytest.warns(UserWarning):
        main()


def test_main_when_argv_is_not_stop(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("1"))
    monkeypatch.setattr(sys, "argv", ["program", *["1"]])
    main()
    assert capsys.readouterr().out == "example greets 1\n"


def test_main_raises_when_argv_is_stop(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["program", *["--stop"]])
    monkeypatch.setattr(sys, "stdin", io.StringIO("a"))
    with pytest.raises(SystemExit, match=r"^3$"):
        main()
