"""A pytest plugin that finds the floor: each test's body in a loop, with no probes and no search.

It prints the tests that ran in a second. A test that fails when it is repeated is left out.
"""

import time
from typing import Any

import pytest

SECONDS_PER_TEST = 0.01
costs: list[float] = []


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem: Any) -> bool:
    arguments = {name: pyfuncitem.funcargs[name] for name in pyfuncitem._fixtureinfo.argnames}
    body = pyfuncitem.obj
    body(**arguments)
    count, started = 0, time.perf_counter()
    while (seconds := time.perf_counter() - started) < SECONDS_PER_TEST:
        body(**arguments)
        count += 1
    costs.append(seconds / count)
    return True


def pytest_unconfigure() -> None:
    print(len(costs) / sum(costs))
