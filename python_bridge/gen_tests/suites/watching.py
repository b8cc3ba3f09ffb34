"""The process that runs a suite as its owner would, unconfined, and records each call's path."""

import ast
import contextlib
import gc
import inspect
import marshal
import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from types import CodeType, FunctionType
from typing import Any

from gen_tests import _native
from gen_tests.instrument.calls import Watched, install_call_probes, read_paths, watch_calls
from gen_tests.subject.loader import read_source, supply_code
from gen_tests.subject.mutants import identity, nested_code
from gen_tests.suites.frameworks import Outcome, Suite, with_suite


@contextlib.contextmanager
def collector_paused() -> Iterator[None]:
    """For building many objects that are no garbage, which it would look through repeatedly."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Watch:
    def __init__(self, job: dict[str, Any]) -> None:
        self._job = job
        self._functions: list[Watched] = []
        self._modules: list[int] = []  # of each function
        self._codes: dict[int, CodeType] = {}

    def install(self) -> None:
        """A module that is loaded already keeps its objects; only their code changes."""
        install_call_probes()
        paths = self._job["paths"]
        supply_code({path: partial(self._code_of, index) for index, path in enumerate(paths)})
        indices = {os.path.realpath(path): index for index, path in enumerate(paths)}
        loaded: dict[int, dict[tuple[object, ...], CodeType]] = {}
        for module in list(sys.modules.values()):
            file = os.path.realpath(getattr(module, "__file__", None) or "")
            if file in indices:
                codes = nested_code(self._code_of(indices[file]))
                loaded[id(vars(module))] = {identity(c): c for c in codes if c.co_name[0] != "<"}
        for found in gc.get_objects() if loaded else ():
            if type(found) is FunctionType and id(found.__globals__) in loaded:
                with contextlib.suppress(KeyError):
                    found.__code__ = loaded[id(found.__globals__)][identity(found.__code__)]

    def _code_of(self, index: int) -> CodeType:
        if index not in self._codes:
            path = self._job["paths"][index]
            with collector_paused():
                tree = ast.parse(read_source(path), path)
                functions = watch_calls(tree, len(self._functions))
                self._codes[index] = compile(tree, path, "exec", dont_inherit=True)
                del tree
            self._functions += functions
            self._modules += [index] * len(functions)
        return self._codes[index]

    def use(self, suite: Suite) -> None:
        statuses = ["skipped"] * len(suite.tests)

        def around(index: int, run: Callable[[], Outcome]) -> None:
            _native.watch_test(index, suite.tests[index].code)
            statuses[index] = run().status
            _native.watch_test(-1, None)

        process, started = os.getpid(), time.perf_counter()
        suite.run(range(len(suite.tests)), around)
        seconds = time.perf_counter() - started
        if os.getpid() != process:  # a test has forked, and its child has run on
            os._exit(0)
        tests = [
            {"id": str(test.id), "status": status}
            | (
                {"file": inspect.getfile(test.code), "line": test.code.co_firstlineno}
                if test.code
                else {}
            )
            for test, status in zip(suite.tests, statuses, strict=True)
        ]
        functions = [
            vars(f) | {"module": m} for f, m in zip(self._functions, self._modules, strict=True)
        ]
        seen = {"tests": tests, "errors": suite.errors, "functions": functions, "seconds": seconds}
        with open(self._job["result"], "wb") as file, collector_paused():
            marshal.dump(seen | {"paths": read_paths(self._functions)}, file)


def main() -> None:
    job = marshal.loads(sys.stdin.buffer.read())
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    sys.path[1:1] = job["roots"]
    watch = Watch(job)
    watch.install()
    with_suite(job["tests"], ["-p", "no:cacheprovider"], watch.use)
    gc.freeze()  # so that Python ends quickly


if __name__ == "__main__":
    main()
