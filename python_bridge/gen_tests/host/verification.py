"""No file is written until it has passed under real pytest in several different conditions."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from gen_tests import _native
from gen_tests.errors import CannotImportError, UserError
from gen_tests.host.confinement import Child
from gen_tests.host.imports import harmful_import
from gen_tests.host.output import Destination
from gen_tests.host.suites.measurement import Bench
from gen_tests.host.suites.staging import SetUp, mirrored, stage
from gen_tests.model.coverage import Coverage
from gen_tests.model.messages import loads
from gen_tests.model.wording import count

LATER_CLOCK = Path(_native.__file__).with_name("lib") / "liblater_clock.so"
SECONDS_PER_RUN = 120
SECONDS_PER_LINE = 0.01
GENTLE_ROUNDS = 4  # after these, a failing test is dropped whole
MOST_ROUNDS = 14
# A run is named by its hash seed. Even ones are east of Greenwich, and odd ones west.
FIRST, MEASURED = 2, 1
# An order of two that depends on hashing survives each further seed half of the time.
EXTRA_HASH_SEEDS = range(3, 9)
Events = list[dict[str, Any]]


class Row(NamedTuple):
    file: str
    function: str
    row: int


@dataclass
class Failure:
    kind: str  # failed, unsafe, or unchecked if it may have run native code unwatched
    line: int = 0  # in the test, if it failed there
    fixture_line: int = 0
    seen: _native.Code | None = None  # what a failed comparison got


@dataclass
class Verified:
    tests: str = ""
    findings: str = ""
    coverage: Coverage = field(default_factory=Coverage)
    rows: dict[str, list[int]] = field(default_factory=dict)  # the cases of each test function
    unstable: int = 0  # assertions and tests that were weakened or dropped
    unsafe: int = 0
    notes: list[str] = field(default_factory=list)


@dataclass
class Verifier:
    bench: Bench
    session: _native.Session
    contexts: tuple[_native.FileContext, _native.FileContext]  # for tests and for findings
    destination: Destination
    uses_sets: bool
    spare_seconds: float  # for the runs that are optional

    def run(self) -> Verified:
        self._deadline = time.monotonic() + self.spare_seconds
        self._result = result = Verified()
        self._unchecked, self._is_watched = 0, True
        self._corrected: set[tuple[int, int]] = set()
        # Only a fixture can give the code another state than the search saw.
        self._has_conftest = any(
            (f / "conftest.py").exists() for f in self.destination.tests.parents
        )
        pending = [FIRST, *(EXTRA_HASH_SEEDS if self.uses_sets else ()), MEASURED]
        for round_number in range(MOST_ROUNDS):
            result.tests, result.rows, facts, effects = self.session.write(self.contexts[0], False)
            result.findings, finding_rows, _, _ = self.session.write(self.contexts[1], True)
            failures = self._run_until_failure(pending)
            if not failures:
                return self._finished()
            rejected = []
            for place, failure in failures.items():
                result.unsafe += failure.kind == "unsafe"
                self._unchecked += failure.kind == "unchecked"
                if place.file == self.destination.tests.name:
                    fact = facts.get(failure.line, -1) if round_number < GENTLE_ROUNDS else -1
                    case = result.rows[place.function][place.row]
                    if not self._mend(case, fact, failure, effects):
                        result.unstable += failure.kind == "failed"
                        rejected.append((case, fact))
                elif not any(other.fixture_line for other in self._of_tests(failures)):
                    self.session.reject_finding(finding_rows[place.function][place.row])
            self.session.reject(rejected)
            # A weaker assertion is a new one, which must hold in the other conditions too.
            pending[:0] = [FIRST] * (FIRST not in pending)
        raise UserError(
            f"the tests of {self.bench.target.name} keep failing under pytest, so none were "
            "written. Leave out its least predictable functions with --exclude, or replace them "
            "with --mock."
        )

    def _of_tests(self, failures: dict[Row, Failure]) -> list[Failure]:
        return [f for place, f in failures.items() if place.file == self.destination.tests.name]

    def _mend(
        self, case: int, fact: int, failure: Failure, effects: dict[int, _native.Code]
    ) -> bool:
        """True if the fault was not the assertion's, and has been put right."""
        if effect := effects.get(failure.fixture_line):
            self.session.reject_reset(effect)
            for context in self.contexts:
                context.resets -= {effect}
            return True
        if not failure.seen or (case, fact) in self._corrected:
            return False
        self._corrected.add((case, fact))
        return self.session.correct(case, fact, failure.seen)

    def _finished(self) -> Verified:
        if not self._is_watched:
            self._result.notes.append(
                "this system cannot watch what native code attempts (no seccomp listener); "
                f"left out {count(self._unchecked, 'test')} that would have needed the watch"
            )
        return self._result

    def _run_until_failure(self, pending: list[int]) -> dict[Row, Failure]:
        """The run with coverage is last, so that it measures the file that gets written."""
        while pending and (self._result.tests or self._result.findings):
            is_due = pending[0] not in EXTRA_HASH_SEEDS or time.monotonic() < self._deadline
            if is_due and (failures := self._failures(self._usable_events(pending[0]))):
                return failures
            pending.pop(0)
        return {}

    def _usable_events(self, hash_seed: int) -> Events:
        """Gives up the project's set-up, step by step, while no test can start under it."""
        bench = self.bench
        while True:
            events, last_words = self._events(hash_seed)
            if not events or any(event["event"] == "guarded" for event in events):
                return events
            causes = [e.get("text") or e["cause"] for e in events if "text" in e or "cause" in e]
            cause = [*causes, last_words][0]
            if bench.set_up == SetUp.BARE and causes:
                raise CannotImportError(f"pytest cannot import {bench.target.name}: {cause}")
            if bench.set_up == SetUp.BARE:
                raise UserError(f"pytest stopped on {bench.target.name}: {cause}")
            bench.set_up = SetUp(bench.set_up + 1)
            if bench.set_up == SetUp.BARE:
                self._result.notes.append(
                    "checked without the project's pytest set-up, which does not run in the "
                    f"sandbox: {cause}"
                )

    def _events(self, hash_seed: int, locates: bool = False) -> tuple[Events, str]:
        """With the child's last words, if no test started."""
        bench, target, result = self.bench, self.bench.target, self._result
        files = {self.destination.tests: result.tests}
        if hash_seed == FIRST:
            files[self.destination.findings] = result.findings
        files = {path: text for path, text in files.items() if text}
        if not files:
            return [], ""
        scratch, project = bench.confinement.new_scratch(), Path.cwd()
        copies = stage(scratch, {**files, **bench.companions}, [project, *target.roots])
        is_bare, is_measured = bench.set_up == SetUp.BARE, hash_seed == MEASURED
        environment = {"PYTHONHASHSEED": str(hash_seed), "TZ": f"ELSE{'-+'[hash_seed % 2]}9:30"}
        environment |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"} if is_bare else {}
        environment |= bench.variables
        if not is_measured:
            (scratch / "clock.so").symlink_to(LATER_CLOCK)  # LD_PRELOAD cannot hold a space
            environment["LD_PRELOAD"] = "../clock.so"
        job = {
            "files": copies[: len(files)],
            "module": target.alias or target.name,
            "path": str(target.path),
            "roots": [] if target.alias else [str(mirrored(scratch, r)) for r in target.roots],
            "project": str(project),
            "folder": str(mirrored(scratch, project)),
            "cover": is_measured,
            "reverse": hash_seed % 2 == 0,
            "is_bare": is_bare,
            "locates": locates,
            "explains": self._has_conftest and hash_seed == FIRST and bench.set_up == SetUp.PROJECT,
        }
        sees_shell = is_measured or bench.set_up == SetUp.SHELL
        child = Child(
            bench.confinement,
            "gen_tests.sandboxed.entry.verifying",
            scratch,
            job,
            environment,
            sees_shell,
        )
        try:
            seconds = SECONDS_PER_RUN + SECONDS_PER_LINE * result.tests.count("\n")
            events = [loads(line) for line in child.read(seconds)[0].splitlines()]
            kinds = [event["event"] for event in events]
            if kinds[-1:] == ["end"]:
                raise UserError(f"pytest stopped on {target.name}: {child.last_words()}")
            return events or [{"event": "done"}], "" if "guarded" in kinds else child.last_words()
        finally:
            child.stop()

    def _harmful_import(self, event: dict[str, Any]) -> CannotImportError:
        """The kernel does not say which line it was, so another run is traced."""
        again = self._events(FIRST, locates=True)[0]
        place = next((e["place"] for e in again if e["event"] == "harmful import"), "")
        effect = f"to change {event['path'] or 'another process'} through native code"
        return harmful_import(self.bench.target, effect, place)

    def _failures(self, events: Events) -> dict[Row, Failure]:
        failures: dict[Row, Failure] = {}
        running, target = None, self.bench.target
        for event in events:
            match event["event"]:
                case "watch":
                    self._is_watched = event["is_available"]
                case "start":
                    running = Row(event["file"], event["name"], event["row"])
                case "failed" if running:
                    failure = Failure("failed", event["line"], event["fixture_line"], event["seen"])
                    failures.setdefault(running, failure)
                case "unsafe" | "unchecked" if running:
                    failures[running] = Failure(event["event"])
                case "end":
                    running = None
                case "coverage":
                    self._result.coverage = Coverage.read(event["data"])
                case "unloadable":
                    raise CannotImportError(f"pytest cannot import {target.name}: {event['text']}")
                case "harmful import":
                    raise self._harmful_import(event)
        if running is not None:
            failures[running] = Failure("unsafe")
        return failures
