"""The process that runs a suite as its owner would, unconfined, and records each call's path."""

import contextlib
import gc
import marshal
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from types import CodeType, FunctionType
from typing import TYPE_CHECKING

from gen_tests import _native
from gen_tests.sandboxed.subject.loader import identity, nested_code, supply_code
from gen_tests.sandboxed.suites.frameworks import Outcome, Suite, with_suite
from gen_tests.syntax.call_records import end_watch, install_call_probes

if TYPE_CHECKING:
    from gen_tests.model.jobs.watching import WatchedTest, WatchingJob, WatchingResult
    from gen_tests.model.outcomes import Status


def _install(codes: dict[str, bytes]) -> None:
    """A module that is loaded already keeps its objects; only their code changes."""
    supply_code({path: partial(marshal.loads, code) for path, code in codes.items()})
    by_file = {}
    for path, code in codes.items():
        with contextlib.suppress(OSError):
            by_file[_file_id(path)] = code
    loaded: dict[int, dict[tuple[object, ...], CodeType]] = {}
    for module in list(sys.modules.values()):
        with contextlib.suppress(AttributeError, KeyError, OSError, TypeError):
            inner = nested_code(marshal.loads(by_file[_file_id(str(module.__file__))]))
            loaded[id(vars(module))] = {identity(c): c for c in inner if c.co_name[0] != "<"}
    for found in gc.get_objects() if loaded else ():
        if type(found) is FunctionType and id(found.__globals__) in loaded:
            with contextlib.suppress(KeyError):
                found.__code__ = loaded[id(found.__globals__)][identity(found.__code__)]


def _file_id(path: str) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_dev, status.st_ino


def _announce(file: str, suite: Suite) -> None:
    """Where the tests are, so that their source can be read while they run."""
    places = {(t.code.co_filename, t.code.co_firstlineno) for t in suite.tests if t.code}
    with open(f"{file}.part", "wb") as part:
        part.write(marshal.dumps(places))
    os.rename(part.name, file)


def _watch(result: str, places: str, suite: Suite) -> None:
    _announce(places, suite)
    statuses: list[Status] = ["skipped"] * len(suite.tests)

    def around(index: int, run: Callable[[], Outcome]) -> None:
        _native.watch_test(index, suite.tests[index].code)
        statuses[index] = run().status
        _native.watch_test(-1, None)

    process, started = os.getpid(), time.perf_counter()
    suite.run(range(len(suite.tests)), around)
    seconds = time.perf_counter() - started
    if os.getpid() != process:  # a test has forked, and its child has run on
        os._exit(0)
    tests: list[WatchedTest] = []
    for test, status in zip(suite.tests, statuses, strict=True):
        tests.append({"id": str(test.id), "status": status})
        if test.code:
            tests[-1]["file"], tests[-1]["line"] = test.code.co_filename, test.code.co_firstlineno
    with open(result, "wb") as file:
        seen: WatchingResult = {
            "tests": tests,
            "errors": suite.errors,
            "seconds": seconds,
            "paths": end_watch(),
        }
        file.write(marshal.dumps(dict(seen)))


def main() -> None:
    _native.die_with_parent()
    job: WatchingJob = marshal.loads(sys.stdin.buffer.read())
    with open(os.devnull) as nothing, open(job["log"], "ab") as log:
        for stream, file in enumerate((nothing, log, log)):
            os.dup2(file.fileno(), stream)
    sys.path[1:1] = job["roots"]
    install_call_probes(job["statements"])
    _install(job["codes"])
    watch = partial(_watch, job["result"], job["places"])
    with_suite(job["tests"], [], watch, os.path.dirname(job["result"]))
    gc.freeze()  # so that Python ends quickly


if __name__ == "__main__":
    main()
