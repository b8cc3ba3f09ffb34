# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "clocks.py"
# af93c9 9585ed 66c1e9 7f6311 14fa40 2dbabe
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

with gen_tests_support.guard("clocks") as guarded:
    import clocks
    from clocks import job, ticket


def fixed_now(tz=None):
    now = datetime.datetime(2024, 3, 15, 12, 0, tzinfo=datetime.UTC)
    return now.astimezone(tz) if tz else now.replace(tzinfo=None)


def frozen(real):
    """Stand in for `date` or `datetime`, whose clocks cannot be patched."""

    class LikeReal(type):
        def __call__(cls, *args, **kwargs):
            return real(*args, **kwargs)

        def __instancecheck__(cls, value):
            return isinstance(value, real)

    class Frozen(real, metaclass=LikeReal):
        now = utcnow = staticmethod(fixed_now)

        @classmethod
        def today(cls):
            return cls.now() if hasattr(real, "now") else cls.now().date()

    return Frozen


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
