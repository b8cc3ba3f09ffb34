"""Everyday ways of building and using a value. Each suite must notice the slips that are listed."""

import pytest

BLOCK = """
    import contextlib
    @contextlib.contextmanager
    def nested(trail: list[str], name: str):
        trail.append(name)
        try:
            yield
        finally:
            trail.pop()
    class Forgiving:
        def __init__(self):
            self.seen = 0
        def __enter__(self):
            return self
        def __exit__(self, kind, *_):
            self.seen += kind is not None
            return kind is not None and issubclass(kind, OSError)
"""
RETRY = """
    import time
    def insist(fetch):
        for pause in (2, 5):
            try:
                return fetch()
            except TimeoutError:
                time.sleep(pause)
        return None
"""
LEASE = """
    import time
    class Lease:
        def __init__(self):
            self._granted = time.monotonic()
        def is_over(self):
            return time.monotonic() - self._granted > 600
"""
POLL = """
    def await_end(job):
        looks = 1
        while job.state() != "done":
            looks += 1
        return looks
"""
PLUGINS = """
    from importlib.metadata import entry_points
    def themes():
        return sorted(point.name.title() for point in entry_points(group="paint.themes"))
"""
WRAPPER = """
    import functools
    def doubled(function):
        @functools.wraps(function)
        def twice(value):
            return 2 * function(value)
        return twice
"""
TIP = """
    from decimal import ROUND_HALF_UP, Decimal
    def tip(bill: Decimal) -> Decimal:
        return (bill * Decimal("0.15")).quantize(Decimal("0.01"), rounding=ROUND_HALF_UP)
"""
SCRIPT = """
    import sys
    longest = ""
    for line in open(sys.argv[1]).read().splitlines():
        if len(line) > len(longest):
            longest = line
    print(longest.upper())
"""
TABLE = """
    import numpy as np
    def hottest_hour(path):
        table = np.loadtxt(path, delimiter=";", ndmin=2)
        return float(table[np.argmax(table[:, 1]), 0])
"""
CHANCE = """
    from numpy.random import default_rng
    def noise(size: int):
        return float(3 * default_rng().normal(size=size).sum())
"""
IDIOMS = {
    "block": (BLOCK, [("trail.append(name)", "trail.append('')"), ("OSError", "Exception")]),
    "undone": (BLOCK, [("finally:", "except KeyError:\n        raise\n    else:")]),
    "retry": (RETRY, [("(2, 5)", "(2, 6)"), ("TimeoutError", "Exception")]),
    "lease": (LEASE, [("600", "6000")]),
    "poll": (POLL, [("looks += 1", "looks += 2")]),
    "plugins": (PLUGINS, [(".title()", "")]),
    "wrapper": (WRAPPER, [("@functools.wraps(function)", "@(lambda same: same)")]),
    "money": (TIP, [("=ROUND_HALF_UP", "='ROUND_HALF_EVEN'")]),
    "script": (SCRIPT, [("len(line) >", "len(line) <"), (".upper()", "")]),
    "table": (TABLE, [("argmax", "argmin"), ("table[:, 1]", "table[:, 0]")]),
    "chance": (CHANCE, [("3 *", "2 *")]),
}


def notices(project, name, old, new):
    source = (project.root / name).read_bytes()
    project.edit(name, old, new)
    has_failed = project.pytest("-x").returncode == 1
    project.write(name, source)
    return has_failed


@pytest.mark.parametrize("name", IDIOMS)
def test_slips_are_noticed(project, name):
    source, slips = IDIOMS[name]
    entry = project.generate_for(source, executions=8000)
    assert (entry["coverage"], entry["findings"]) == (100, [])
    assert [old for old, new in slips if not notices(project, "subject.py", old, new)] == []


def test_a_subclass_of_settings_is_tested_through_what_it_inherits(project):
    base = """
        class Plan:
            monthly = 5
            def yearly(self):
                return 11 * self.monthly
            def unrelated(self):
                return "same"
    """
    project.write("plans.py", base)
    source = "from plans import Plan\nclass Family(Plan):\n    monthly = 9\n"
    project.generate_for(source, executions=500)
    assert "family.yearly() == 99" in project.readable()
    assert "unrelated" not in project.tests()


def test_the_work_of_a_thread_is_asserted_only_once_it_is_awaited(project):
    source = """
        import queue, threading
        class Counter:
            def __init__(self):
                self.total, self._inbox = 0, queue.Queue()
                threading.Thread(target=self._work, daemon=True).start()
            def add(self, amount: int):
                self._inbox.put(amount)
            def _work(self):
                while True:
                    self.total += self._inbox.get()
                    self._inbox.task_done()
            def settled(self):
                self._inbox.join()
                return self.total
    """
    project.generate_for(source, executions=300)
    slow = "amount = self._inbox.get(); threading.Event().wait(0.05); self.total += amount"
    project.edit("subject.py", "self.total += self._inbox.get()", slow)
    assert project.pytest().returncode == 0
    assert ".settled() ==" in project.tests()


def test_a_test_that_leaves_its_thread_costs_no_other_test(project):
    source = """
        import queue, threading

        def sign(number: int) -> int:
            return -1 if number < 0 else 1

        class Sorter:
            def __init__(self):
                self.odd, self._jobs, self._thread = 0, queue.Queue(), None
            def add(self, number: int) -> None: self._jobs.put(number)
            def start(self) -> None:
                if self._thread:
                    raise RuntimeError("it runs")
                self._thread = threading.Thread(target=self._work, daemon=True)
                self._thread.start()
            def stop(self) -> int:
                self._jobs.put(None)
                self._thread.join()
                return self.odd
            def _work(self):
                while (number := self._jobs.get()) is not None:
                    if number % 2:
                        self.odd += 1
    """
    entry = project.generate_for(source, executions=2000)
    assert entry["dropped_as_unsafe"] == 0
    assert 'match="it runs"' in project.tests() and "sign(" in project.tests()


def test_what_a_thread_works_out_is_asserted_only_after_it_is_joined(project):
    source = """
        import queue, threading

        class Counter:
            def __init__(self):
                self.total, self._jobs = 0, queue.Queue()
                self._thread = threading.Thread(target=self._work, daemon=True)
            def add(self, amount: int) -> None: self._jobs.put(amount)
            def start(self) -> None: self._thread.start()
            def stop(self) -> int:
                self._jobs.put(None)
                self._thread.join()
                return self.total
            def _work(self):
                while (amount := self._jobs.get()) is not None:
                    self.total += amount
    """
    entry = project.generate_for(source, executions=1000)
    assert entry["dropped_as_unstable"] == 0 and "counter.stop()" in project.tests()


def test_what_a_thread_has_changed_is_put_down_to_the_call_that_joins_it(project):
    source = """
        import threading

        class Scan:
            def __init__(self, rows: int):
                self.seen, self._rows = 0, rows
                self._thread = threading.Thread(target=self._work)
                self._thread.start()
            def _work(self): self.seen = self._rows + 1
            def wait(self) -> str:
                self._thread.join()
                return "done"
    """
    project.generate_for(source, executions=300)
    project.edit("subject.py", "self._rows + 1", "self._rows + 2")
    assert project.pytest().returncode == 1
