"""Runs written tests under real pytest, confined and watched, in a fresh interpreter.

It replies with one JSON line for each event, so that a crash still shows which test was running.
"""

import contextlib
import os
import signal
import sys
import threading
import traceback
from collections.abc import Generator
from types import FrameType
from typing import Any

import pytest

from gen_tests import _native
from gen_tests.errors import cause_in
from gen_tests.model.messages import dumps
from gen_tests.model.stages import Stage, out_of_reach
from gen_tests.sandboxed.startup import confine, read_job
from gen_tests.sandboxed.suites import elsewhere
from gen_tests.sandboxed.suites.meter import Meter
from gen_tests.sandboxed.suites.native_calls import NativeCalls
from gen_tests.sandboxed.suites.pytest_settings import BARE_FLAGS, FreshSubject, ProjectSettings
from gen_tests.sandboxed.suites.pytest_suite import row_of
from gen_tests.support.ownership import is_project

SECONDS_PER_TEST = 3
SECONDS_FOR_FIXTURES = 60  # the project's, which may build much for a whole session
MEMORY_MB = 4096
GUARD_FIXTURE, SHARED_FIXTURE = "guarded", "isolated"
Wrapper = Generator[None, Any, None]


class Reporter:
    def __init__(self, job: dict[str, Any], is_watched: bool) -> None:
        self._job = job
        self._reply = out_of_reach(job["reply"])
        self._attempts, self._threads = (0, 0), 0
        self._native_calls = None if is_watched else NativeCalls()
        self._compared: list[Any] = []
        self._place = ""
        self.send(event="watch", is_available=is_watched)

    def send(self, **event: Any) -> None:
        os.write(self._reply, dumps(event).encode() + b"\n")

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Wrapper:
        changes = _native.attempts()[0]
        if self._job["locates"]:
            sys.settrace(self._note_line)
        report = (yield).get_result()
        if report.failed:
            self.send(event="unloadable", text=cause_in(str(report.longrepr)))
        elif isinstance(collector, pytest.Module) and _native.attempts()[0] > changes:
            path = os.fsdecode(_native.last_refused_path())
            self.send(event="harmful import", path=path, place=self._place)

    def _note_line(self, frame: FrameType, event: str, _: object) -> Any:
        """Traces the project's code until an attempt has been made."""
        package = self._job["module"].partition(".")[0]
        if _native.attempts()[0] or not is_project(frame.f_globals, package):
            return None
        if event == "line":
            self._place = f"{os.path.realpath(frame.f_code.co_filename)}, line {frame.f_lineno}"
        return self._note_line

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if isinstance(item, pytest.Function)]
        if self._job["reverse"]:
            items.reverse()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: Any) -> None:
        self.send(event="start", file=item.path.name, name=item.originalname, row=row_of(item))
        self._compared = []
        signal.signal(signal.SIGALRM, lambda *_: pytest.fail("too slow"))
        signal.alarm(SECONDS_FOR_FIXTURES)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Wrapper:
        """What the project's own fixtures do before and after the guard is their affair."""
        yield
        if fixturedef.argname == GUARD_FIXTURE:
            self._attempts, self._threads = _native.attempts(), threading.active_count()
            self.send(event="guarded")
            signal.alarm(SECONDS_PER_TEST)
            if self._native_calls:
                self._native_calls.start(str(request.path))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_teardown(self) -> Wrapper:
        if self._native_calls:
            self._native_calls.stop()
            if self._native_calls.were_seen:
                self.send(event="unchecked")
        yield

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        if fixturedef.argname == GUARD_FIXTURE and self._threads:
            if threading.active_count() > self._threads or _native.attempts() != self._attempts:
                self.send(event="unsafe")
            self._threads = 0

    def pytest_assertrepr_compare(self, left: Any) -> None:
        self._compared = [left]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Wrapper:
        report = (yield).get_result()
        cause = str(call.excinfo.value) if call.excinfo else ""
        if cause.startswith("refused ") and call.excinfo.errisinstance(pytest.fail.Exception):
            self.send(event="unsafe")
        elif report.failed:
            frames = list(traceback.walk_tb(call.excinfo.tb)) if call.excinfo else []
            lines = {
                frame.f_code.co_name: line
                for frame, line in reversed(frames)
                if frame.f_code.co_filename == str(item.path)
            }
            self.send(
                event="failed",
                line=lines.get(item.originalname, 0),
                fixture_line=lines.get(SHARED_FIXTURE, 0),
                seen=self._source_of_compared(),
                cause=cause.partition("\n")[0][:200],
            )
        if call.when == "teardown":
            signal.alarm(0)
            self.send(event="end")

    def _source_of_compared(self) -> _native.Code | None:
        with contextlib.suppress(Exception):
            from gen_tests.sandboxed.analysis.project import (
                Project,
            )  # slow to load, and seldom needed
            from gen_tests.sandboxed.observe.sources import Sources

            (value,), job = self._compared, self._job
            project = Project(sys.modules[job["module"]], job["path"], [], None, [])
            return Sources(project).expectation(value)
        return None


def main() -> None:
    job = read_job()
    reporter = Reporter(job, confine(job, Stage.WATCHED))
    _native.limit_resources(MEMORY_MB)
    meter = Meter(job["path"], job["scratch"], job["project"]) if job["cover"] else None
    elsewhere.order_listings(job["reverse"])
    if job["reverse"]:
        elsewhere.change_identity()
    os.chdir(job["folder"])
    sys.path[:0] = job["roots"]
    flags = ["-qq", "--tb=no", "-p", "no:randomly", "--basetemp", f"{job['scratch']}/tmp/tests"]
    flags += [] if job["explains"] else ["--assert=plain"]
    flags += [*BARE_FLAGS, "--rootdir", job["scratch"]] if job["is_bare"] else []
    plugins = [reporter, ProjectSettings(job["scratch"], True), FreshSubject(job["module"])]
    pytest.main([*flags, *job["files"]], plugins)
    if meter:
        reporter.send(event="coverage", data=meter.read([]))
    reporter.send(event="done")
    os._exit(0)


if __name__ == "__main__":
    main()
