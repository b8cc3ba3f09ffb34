"""Runs written tests under real pytest, confined and watched, in a fresh interpreter.

It replies with one JSON line for each event, so that a crash still shows which test was running.
"""

import fcntl
import json
import os
import signal
import sys
import threading
import traceback
from collections.abc import Generator
from typing import Any

import pytest

from gen_tests import _native
from gen_tests.stages import Stage, confine, read_job
from gen_tests.subject.loader import forget_package
from gen_tests.suites.meter import Meter

SECONDS_PER_TEST = 3
MEMORY_MB = 4096


class Reporter:
    def __init__(self, job: dict[str, Any]) -> None:
        self._job = job
        self._reply = fcntl.fcntl(job["reply"], fcntl.F_DUPFD_CLOEXEC, 500)
        self._attempts, self._threads = (0, 0), 0

    def send(self, **event: Any) -> None:
        os.write(self._reply, json.dumps(event).encode() + b"\n")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.send(event="unloadable", text=str(report.longrepr).strip().splitlines()[-1])

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        self.send(event="collected", changes=_native.attempts()[0])
        for item in items if self._job["strict_warnings"] else ():
            item.add_marker(pytest.mark.filterwarnings("error"))
        if self._job["reverse"]:
            items.reverse()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: Any) -> None:
        row = max(item.callspec.indices.values()) if hasattr(item, "callspec") else 0
        self.send(event="start", file=item.path.name, name=item.originalname, row=row)
        self._attempts, self._threads = _native.attempts(), threading.active_count()
        signal.signal(signal.SIGALRM, lambda *_: pytest.fail("too slow"))
        signal.alarm(SECONDS_PER_TEST)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if report.failed:
            frames = traceback.walk_tb(call.excinfo.tb) if call.excinfo else ()
            lines = [n for frame, n in frames if frame.f_code.co_name == item.originalname]
            self.send(event="failed", line=lines[0] if lines else 0)
        if call.when == "teardown":
            signal.alarm(0)
            litter = os.listdir(f"{self._job['scratch']}/start")
            for name in litter:
                os.rename(
                    f"{self._job['scratch']}/start/{name}",
                    f"{self._job['scratch']}/{id(item)}{name}"[:250],
                )
            has_strays = threading.active_count() > self._threads
            if litter or has_strays or _native.attempts() != self._attempts:
                self.send(event="unsafe")
            self.send(event="end")


def main() -> None:
    job = read_job()
    confine(job, Stage.WATCHED)
    _native.limit_resources(MEMORY_MB)
    reporter = Reporter(job)
    meter = Meter(job["path"], job["scratch"]) if job["cover"] else None
    forget_package(job["module"])
    sys.path[:0] = job["roots"]
    flags = ["-qq", "--tb=no", "--assert=plain", "--capture=sys", "-p", "no:cacheprovider"]
    flags += [
        "-p",
        "no:faulthandler",
        "--noconftest",
        "-c",
        os.devnull,
        "--rootdir",
        job["scratch"],
    ]
    pytest.main([*flags, "--basetemp", f"{job['scratch']}/tmp/tests", *job["files"]], [reporter])
    if meter:
        reporter.send(event="coverage", data=meter.read([]))
    reporter.send(event="done")
    os._exit(0)


if __name__ == "__main__":
    main()
