"""What an existing suite covers and kills in one module, as the main process asks for it."""

import contextlib
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gen_tests import _native
from gen_tests.errors import UserError
from gen_tests.host.confinement import Child, Confinement
from gen_tests.host.suites.checks import check_plugins
from gen_tests.host.suites.staging import SetUp, mirrored, stage
from gen_tests.host.targets import Target, project_root
from gen_tests.model.coverage import Coverage
from gen_tests.model.messages import loads

FOREVER = 1e6  # each test has a limit of its own


@dataclass
class Results:
    tests: list[dict[str, Any]]  # each an `Outcome`, with its id and row
    errors: list[str]
    gone: list[str]  # imported names that no longer exist
    coverage: Coverage  # of the tests that passed
    with_failing: Coverage

    def failures(self) -> list[dict[str, Any]]:
        return [test for test in self.tests if test["status"] == "failed"]

    def errors_and_failed_ids(self) -> list[str]:
        return [*self.errors, *(test["id"] for test in self.failures())]

    def passes(self) -> int:
        return sum(test["status"] == "passed" for test in self.tests)


@dataclass
class Reach:
    reached: dict[str, list[int]] = field(default_factory=dict)  # the goals of each passing test
    goal_lines: list[int] = field(default_factory=list)
    paths: list[dict[str, Any]] = field(default_factory=list)
    mutants: list[dict[str, Any]] = field(default_factory=list)

    def goals(self) -> set[int]:
        return {goal for goals in self.reached.values() for goal in goals}

    def tests_of_lines(self) -> dict[int, set[str]]:
        tests: dict[int, set[str]] = {}
        for name, goals in self.reached.items():
            for goal in goals:
                tests.setdefault(self.goal_lines[goal], set()).add(name.rpartition("/")[2])
        return tests


@dataclass
class Bench:
    """Runs tests that are named as the user would name them, or given as unsaved files."""

    confinement: Confinement
    target: Target
    options: _native.Options
    stands_for: str = ""  # the path that tests load, if the target is a copy from a revision
    only: Sequence[str] = ()  # if given, just the tests with these names run
    seconds_per_test: float = 60  # of CPU time
    sample: int = 0  # if given, just this many mutants count, the same for every suite
    # For our own tests: the files that they need beside them, and the variables of the import.
    companions: Mapping[Path, str] = field(default_factory=dict)
    variables: Mapping[str, str] = field(default_factory=dict)
    set_up: SetUp = SetUp.PROJECT

    def results(
        self,
        tests: Sequence[str] | Mapping[Path, str],
        imports: Sequence[tuple[str, str, str]] = (),
        unmetered: str = "/",
    ) -> Results:
        """With `imports`, it also says which of them are gone, and what failed comparisons saw.

        Test files whose names end in `unmetered` add no coverage, and so run at full speed.
        """
        if not self._are_ours(tests) or self.set_up == SetUp.BARE:
            return self._results(tests, imports, unmetered)
        with contextlib.suppress(UserError):
            results = self._results(tests, imports, unmetered)
            has_run = any(test["line"] or test["status"] != "failed" for test in results.tests)
            if has_run or results.gone:
                return results
        self.set_up = SetUp(self.set_up + 1)
        return self.results(tests, imports, unmetered)

    def _are_ours(self, tests: Sequence[str] | Mapping[Path, str]) -> bool:
        return bool(self.companions) and isinstance(tests, Mapping)

    def _results(
        self,
        tests: Sequence[str] | Mapping[Path, str],
        imports: Sequence[tuple[str, str, str]],
        unmetered: str,
    ) -> Results:
        explains = bool(imports) and self.set_up != SetUp.SHELL
        job = {"cover": True, "imports": imports, "explains": explains}
        seen, outcomes = self._run(
            tests, job | {"stands_for": self.stands_for, "unmetered": unmetered}
        )
        passing, with_failing = (Coverage.read(seen[key]) for key in ("coverage", "with_failing"))
        return Results(outcomes, seen["errors"], seen["gone"], passing, with_failing)

    def reach(
        self,
        tests: Sequence[str] | Mapping[Path, str],
        mutant_seconds: float,
        jobs: int = 1,
        watches_calls: bool = False,
        each: bool = False,
    ) -> Reach:
        """With `each`, every test function meets every mutant, even one that is dead already."""
        job = {"cover": False, "imports": [], "explains": False, "jobs": jobs}
        job |= {"include": self.options.include, "exclude": self.options.exclude}
        job |= {"boundaries": self.options.boundary_goals, "watches_calls": watches_calls}
        seen, _ = self._run(tests, job | {"mutant_seconds": mutant_seconds, "each": each})
        return Reach(seen["reached"], seen["goal_lines"], seen["paths"], seen["mutants"])

    def _run(
        self, tests: Sequence[str] | Mapping[Path, str], job: dict[str, Any]
    ) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        target, scratch = self.target, self.confinement.new_scratch()
        roots = [] if target.alias else list(target.roots)
        is_ours, folder = self._are_ours(tests), Path.cwd()
        if isinstance(tests, Mapping):
            linked = [project_root(Path.cwd()), *target.roots]
            tests = stage(scratch, {**tests, **self.companions}, linked)[: len(tests)]
            roots = [mirrored(scratch, root) for root in roots]  # tests may be in the package
            folder = mirrored(scratch, folder)  # pytest looks for `conftest.py` up to here
        job = job | {"tests": list(tests), "folder": str(folder), "path": str(target.path)}
        job |= {"module": target.alias or target.name, "only": self.only, "sample": self.sample}
        job |= {"roots": list(map(str, roots)), "seconds": self.seconds_per_test}
        job |= {"is_ours": is_ours, "is_bare": is_ours and self.set_up == SetUp.BARE}
        environment = {"PYTHONHASHSEED": "0", "COVERAGE_CORE": "ctrace", **self.variables}
        environment |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"} if job["is_bare"] else {}
        environment["HYPOTHESIS_STORAGE_DIRECTORY"] = str(scratch / "hypothesis")
        # Hypothesis takes seconds to build these tables, so one child hands them to the next.
        tables, kept = (
            scratch / "hypothesis" / "unicode_data",
            self.confinement.root / "unicode_data",
        )
        if kept.exists():
            shutil.copytree(kept, tables, symlinks=True)
        sees_shell = not is_ours or self.set_up == SetUp.SHELL
        child = Child(
            self.confinement,
            "gen_tests.sandboxed.entry.measuring",
            scratch,
            job,
            environment,
            sees_shell,
        )
        try:
            messages = [loads(line) for line in child.read(FOREVER)[0].split(b"\n")[:-1]]
            seen = {key: value for message in messages for key, value in message.items()}
            if "done" not in seen:
                check_plugins(child.last_words())
                where = f" in {seen['running']}" if "running" in seen else ""
                raise UserError(f"the tests of {target.name} stopped{where}: {child.last_words()}")
            return seen, [message["test"] for message in messages if "test" in message]
        finally:
            with contextlib.suppress(OSError):
                tables.rename(kept)
            child.stop()
