# gen-tests format 2. These hashes let it notice edits, and never overwrite them.
# source: "interfaces.py"
# f2de78 66b87f ae29f2 4c8c2d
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
    tariff = StubTariff(rate=2)
    assert tariff.price(2) == 4


@pytest.mark.parametrize(
    ("scale", "expected"),
    [
        pytest.param(
            SimpleNamespace(unit="c", weigh=lambda *args, **kwargs: 500),
            "500 c",
            id="grams_is_at_most_500",
        ),
        pytest.param(
            SimpleNamespace(unit="a", weigh=lambda *args, **kwargs: 501),
            "heavy",
            id="grams_exceeds_500",
        ),
    ],
)
def test_reading(scale, expected):
    assert reading(scale) == expected
