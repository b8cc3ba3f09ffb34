"""Regression tests for `clocks`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import datetime
import platform
import random
import sys
import time
import uuid
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support
from gen_tests_support import frozen

with gen_tests_support.guard("clocks") as guarded:
    import clocks
    from clocks import job, ticket


@pytest.fixture(autouse=True)
def isolated(monkeypatch):
    """Keep each test apart from the machine and from the other tests."""
    monkeypatch.setattr(clocks, "datetime", frozen(clocks.datetime))
    monkeypatch.setattr(datetime, "date", frozen(datetime.date))
    monkeypatch.setattr(datetime, "datetime", frozen(datetime.datetime))
    monkeypatch.setattr(platform, "node", lambda: "example-host")
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    monkeypatch.setattr(time, "time", lambda: 1710504000.0)
    monkeypatch.setattr(uuid, "uuid4", lambda: uuid.UUID(int=random.getrandbits(128)))
    random.seed(0)


def test_ticket():
    assert ticket() == "2024-03-15/864"


def test_job():
    assert job() == ("example-host", 1710504000.0, "e3e70682c2094cac629f6fbed82c07cd")


# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "clocks.py"
# 7af3eb 7f6311 14fa40 2dbabe
