"""The summary of a module, from its entry in the report."""

from types import SimpleNamespace

import pytest

from gen_tests.model.report import blank_report
from gen_tests.reports.terminal import Terminal


@pytest.mark.parametrize(
    ("left_out", "remarks"),
    [(0, []), (3, ["  left out 3 tests that would promise nothing; --keep-all writes them"])],
)
def test_tests_that_were_left_out_are_counted(capsys, left_out, remarks):
    entry = blank_report("cart", "cart.py") | {"tests": 2, "coverage": 100, "left_out": left_out}
    run = SimpleNamespace(error=None, entry=entry, destination=SimpleNamespace(kept=None))
    Terminal(explain=False).result(run)
    assert capsys.readouterr().out.splitlines() == ["cart: 2 tests, 100% coverage", *remarks]
