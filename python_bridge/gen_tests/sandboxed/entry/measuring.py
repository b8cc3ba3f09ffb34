"""The confined process that runs an existing suite against one module.

With `cover`, it runs the module as it is, under coverage.py. Otherwise it runs it with probes, to
learn which test reaches which goal, and then tries the mutants. It replies in JSON lines.
"""

import ast
import contextlib
import gc
import importlib
import importlib.machinery
import os
import re
import reprlib
import signal
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType
from typing import Any

from gen_tests import _native
from gen_tests.model.stages import Stage, out_of_reach
from gen_tests.sandboxed.analysis.project import Project
from gen_tests.sandboxed.observe.sources import Sources
from gen_tests.sandboxed.startup import confine, read_job
from gen_tests.sandboxed.subject.loader import forget_package, supply_code
from gen_tests.sandboxed.subject.mutants import MutantSwapper, find_mutants
from gen_tests.sandboxed.suites.forks import Send, in_forks, write_line
from gen_tests.sandboxed.suites.frameworks import Outcome, Suite, with_suite
from gen_tests.sandboxed.suites.meter import Meter
from gen_tests.sandboxed.suites.pytest_settings import BARE_FLAGS, FreshSubject
from gen_tests.syntax.call_records import end_watch, install_call_probes
from gen_tests.syntax.calls import paths_of, watch_calls
from gen_tests.syntax.codes import install_probes
from gen_tests.syntax.exclusions import Exclusions
from gen_tests.syntax.statements import instrument
from gen_tests.syntax.trees import read_source

MEMORY_MB = 4096
TEST_CODE = re.compile(r"tests?|conftest|test_\w+|\w+_test")


class _PackageFinder:
    """Makes sure that the suite gets this copy of the package, whatever it puts on the path."""

    def __init__(self, top: str, roots: list[str]) -> None:
        self._top, self._roots = top, roots

    def find_spec(self, name: str, *_: Any) -> importlib.machinery.ModuleSpec | None:
        finder = importlib.machinery.PathFinder
        return finder.find_spec(name, self._roots) if name == self._top else None


class _TestFinder:
    """Tests inside the package stay the same, whichever revision of it they run against."""

    def __init__(self, module: str, stands_for: Path) -> None:
        self._module = module
        self._root = stands_for.parents[module.count(".") + (stands_for.stem == "__init__")]

    def find_spec(self, name: str, *_: Any) -> importlib.machinery.ModuleSpec | None:
        top, *inner = parts = name.split(".")
        is_test = any(map(TEST_CODE.fullmatch, inner)) and name != self._module
        if not is_test or top != self._module.partition(".")[0]:
            return None
        folder = self._root.joinpath(*parts[:-1])
        return importlib.machinery.PathFinder.find_spec(name, [str(folder)])


class Run:
    def __init__(self, job: dict[str, Any]) -> None:
        self.job, self.path = job, job["path"]
        self._reply = out_of_reach(job["reply"])

    def send(self, **message: Any) -> None:
        write_line(self._reply, message)

    def use(self, suite: Suite) -> None:
        self.send(errors=suite.errors, gone=list(self._gone_names()))
        if strategies := sys.modules.get("hypothesis.strategies"):
            strategies.text().validate()  # this builds tables, which no one test should pay for
        self.measure(suite)
        self.send(done=True)
        os._exit(0)

    def measure(self, suite: Suite) -> None:
        raise NotImplementedError

    def chosen(self, suite: Suite) -> list[int]:
        names = [test.id.partition("::")[2].partition("[")[0] for test in suite.tests]
        return [
            n for n, name in enumerate(names) if not self.job["only"] or name in self.job["only"]
        ]

    def _gone_names(self) -> Iterator[str]:
        for module, name, spelling in self.job["imports"]:
            try:
                exec(f"from {module} import {name}" if name else f"import {module}", {})
            except ImportError as error:
                if error.name and f"{module}.".startswith(f"{error.name}."):
                    yield spelling
            except Exception:
                continue


class CoverageRun(Run):
    def __init__(self, job: dict[str, Any]) -> None:
        super().__init__(job)
        self._meter = Meter(self.path, job["scratch"], job["folder"])
        if job["stands_for"]:
            code = compile(read_source(self.path), self.path, "exec", dont_inherit=True)
            supply_code({job["stands_for"]: lambda: code})

    def measure(self, suite: Suite) -> None:
        unpassed: list[int] = []

        def around(index: int, run: Callable[[], Outcome]) -> None:
            test = suite.tests[index]
            self.send(running=test.id)
            self._meter.begin(index, not test.id.partition("::")[0].endswith(self.job["unmetered"]))
            _limit_time(self.job["seconds"])
            started = time.process_time()
            outcome = run()
            seconds = time.process_time() - started
            _limit_time(0)
            unpassed.extend([index] * (outcome.status != "passed"))
            seen = vars(outcome) | {"compared": list(map(self._describe, outcome.compared))}
            self.send(test=seen | {"id": test.id, "row": test.row, "seconds": seconds})

        suite.run(self.chosen(suite), around)
        passing = self._meter.read(unpassed)
        self.send(coverage=passing, with_failing=self._meter.read([]) if unpassed else passing)

    def _describe(self, value: Any) -> dict[str, Any]:
        source = None
        with contextlib.suppress(Exception):
            project = Project(sys.modules[self.job["module"]], self.path, [], None, [])
            source = Sources(project).expectation(value)
        return {"source": source, "text": reprlib.repr(value)}


class TooSlow(BaseException):
    """No `except Exception` catches it, and so Hypothesis does not go on to shrink the input."""


def _limit_time(seconds: float) -> None:
    def interrupt(*_: object) -> None:
        raise TooSlow(f"the test took over {seconds:g} s")

    for number, timer, factor in (
        (signal.SIGPROF, signal.ITIMER_PROF, 1),
        (signal.SIGALRM, signal.ITIMER_REAL, 5),
    ):
        signal.signal(number, interrupt)
        signal.setitimer(timer, factor * seconds)


class ProbedRun(Run):
    def __init__(self, job: dict[str, Any]) -> None:
        super().__init__(job)
        self._source = read_source(self.path)
        exclusions = Exclusions(self._source, job["module"], job["include"], job["exclude"])
        tree = ast.parse(self._source, self.path)
        self._goals = instrument(tree, exclusions, job["boundaries"])
        self._functions = watch_calls(tree, 0) if job["watches_calls"] else []
        code: CodeType = compile(tree, self.path, "exec", dont_inherit=True)
        install_probes()
        install_call_probes([function.statements for function in self._functions])
        supply_code({self.path: lambda: code})

    def measure(self, suite: Suite) -> None:
        with contextlib.suppress(Exception):
            importlib.import_module(self.job["module"])  # some suites import it only in tests
        gc.freeze()
        ((_, messages),) = in_forks([suite], self._run_all)
        passed = {m["index"]: m for m in messages if "index" in m}
        self.send(
            reached={suite.tests[index].id: seen["goals"] for index, seen in passed.items()},
            goal_lines=[goal.line for goal in self._goals.all],
            paths=[path for message in messages for path in message.get("paths", ())],
        )
        gc.unfreeze()
        self._try_mutants(suite, passed)

    def _run_all(self, suite: Suite, send: Send) -> None:

        def around(index: int, run: Callable[[], Outcome]) -> None:
            outcomes, started = [], time.perf_counter()
            _limit_time(self.job["seconds"])
            _native.watch_test(index, suite.tests[index].code)
            reached = _native.measure(len(self._goals.all), lambda: outcomes.append(run()), False)
            if outcomes[0].status == "passed":
                goals = [goal for goal, distance in reached.items() if distance == 0]
                send({"index": index, "goals": goals, "seconds": time.perf_counter() - started})

        suite.run(self.chosen(suite), around)
        _limit_time(0)
        send({"paths": paths_of(self._functions, end_watch())})

    def _try_mutants(self, suite: Suite, passed: dict[int, dict[str, Any]]) -> None:
        tree = ast.parse(self._source)
        mutants = find_mutants(tree, self._goals)
        if 0 < (size := self.job["sample"]) < len(mutants):
            mutants = [mutants[n * len(mutants) // size] for n in range(size)]
        swapper = MutantSwapper(mutants, self.path, tree)
        reaching: dict[int, list[int]] = {}
        for index, seen in passed.items():
            for goal in seen["goals"]:
                reaching.setdefault(goal, []).append(index)
        last_killer: dict[int, int] = {}  # by function: it is the likeliest to kill the next too

        def group_of(index: int) -> str:
            return suite.tests[index].id.partition("[")[0] if self.job["each"] else ""

        def attack(trial: tuple[int, str], send: Send) -> None:
            def around(index: int, run: Callable[[], Outcome]) -> None:
                send(index)
                # With their default actions, these end the fork even inside native code.
                signal.setitimer(signal.ITIMER_PROF, 0.3 + 10 * passed[index]["seconds"])
                signal.setitimer(signal.ITIMER_REAL, 5 + 10 * passed[index]["seconds"])
                if run().status == "failed":
                    os._exit(0)

            goal = mutants[trial[0]].goal
            favourite = last_killer.get(self._goals.all[goal].entry)
            order = [index for index in reaching[goal] if group_of(index) == trial[1]]
            swapper.swap_in(trial[0])
            suite.run(sorted(order, key=lambda i: (i != favourite, passed[i]["seconds"])), around)
            send("survived")

        deadline, lines = time.monotonic() + self.job["mutant_seconds"], self._source.split("\n")
        records: list[dict[str, Any]] = [
            {"line": m.line, "change": m.describe(), "diff": m.diff(lines), "killers": []}
            | {"fate": "not tried" if m.goal in reaching else "not reached"}
            for m in mutants
        ]
        due = (
            (number, group)
            for number, mutant in enumerate(mutants)
            if time.monotonic() < deadline
            for group in sorted(set(map(group_of, reaching.get(mutant.goal, ()))))
        )
        gc.freeze()
        for (number, group), messages in in_forks(due, attack, self.job["jobs"]):
            record = records[number]
            if messages[-1:] != ["survived"]:
                record["killers"].append(group)
                last_killer[self._goals.all[mutants[number].goal].entry] = [-1, *messages][-1]
            record["fate"] = "killed" if record["killers"] else "not seen"
        self.send(mutants=records)


def main() -> None:
    job = read_job()
    confine(job, Stage.ZYGOTE)
    _native.limit_resources(MEMORY_MB)
    os.chdir(job["folder"])
    run = CoverageRun(job) if job["cover"] else ProbedRun(job)
    sys.path[:1] = [*job["roots"], job["folder"]]
    if job["roots"]:
        sys.meta_path.insert(0, _PackageFinder(job["module"].partition(".")[0], job["roots"]))
    if job.get("stands_for"):
        sys.meta_path.insert(0, _TestFinder(job["module"], Path(job["stands_for"])))
    flags = [] if job["explains"] else ["--assert=plain"]
    if job["is_bare"]:
        flags += [*BARE_FLAGS, "--rootdir", job["scratch"]]
    importlib.import_module(
        "gen_tests.sandboxed.suites.pytest_suite"
    )  # it may use the module under test
    plugins = [FreshSubject(job["module"])]
    if not all(os.path.exists(word.partition("::")[0]) or word[0] == "-" for word in job["tests"]):
        forget_package(job["module"])  # a dotted name may be for unittest, which has no plugins
        plugins = []
    with_suite(job["tests"], flags, run.use, job["scratch"], job["is_ours"], plugins)


if __name__ == "__main__":
    main()
