"""Regression tests for `interfaces`, written by gen-tests.

They record what the code does now, which may not be what it should do.
"""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
sys.path.append(str(Path(__file__).resolve().parents[0]))

import gen_tests_support

with gen_tests_support.guard("interfaces") as guarded:
    from interfaces import Tariff, reading


class StubTariff(Tariff):
    def __init__(self, **answers):
        self._answers = answers

    def rate(self, *args, **kwargs):
        return self._answers.get("rate")


def test_tariff_price():
    tariff = StubTariff(rate=5)
    assert tariff.price(3) == 15


@pytest.mark.parametrize(
    ("scale", "expected"),
    [
        (SimpleNamespace(unit="pear", weigh=lambda *args, **kwargs: 500), "500 pear"),
        (SimpleNamespace(unit="pear", weigh=lambda *args, **kwargs: 501), "heavy"),
    ],
)
def test_reading(scale, expected):
    assert reading(scale) == expected


# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "interfaces.py"
# f2de78 66b87f 3d65e3 66bfcc
