"""No file is written until it has passed under real pytest in several different conditions."""

import json
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gen_tests import _native
from gen_tests.confinement import Child, Confinement
from gen_tests.errors import CannotImportError, UserError
from gen_tests.output import Destination
from gen_tests.suites.measurement import stage
from gen_tests.suites.meter import Coverage
from gen_tests.targets import Target

LATER_CLOCK = Path(_native.__file__).with_name("lib") / "liblater_clock.so"
SECONDS_PER_RUN = 120
SECONDS_PER_LINE = 0.01
GENTLE_ROUNDS = 3  # after these, a failing test is dropped whole
MOST_ROUNDS = 12
# An order of two that depends on hashing survives each further seed half of the time.
EXTRA_HASH_SEEDS = range(3, 9)


@dataclass
class Verified:
    tests: str = ""
    findings: str = ""
    coverage: Coverage = field(default_factory=Coverage)
    rows: dict[str, list[int]] = field(default_factory=dict)  # the cases of each test function
    unstable: int = 0  # assertions and tests that were weakened or dropped
    unsafe: int = 0


@dataclass
class Verifier:
    confinement: Confinement
    session: _native.Session
    contexts: tuple[_native.FileContext, _native.FileContext]  # for tests and for findings
    target: Target
    destination: Destination
    strict_warnings: bool
    uses_sets: bool
    spare_seconds: float  # for the runs that are optional

    def run(self) -> Verified:
        self._deadline = time.monotonic() + self.spare_seconds
        result = Verified()
        pending = [2, *(EXTRA_HASH_SEEDS if self.uses_sets else ()), 1]
        for round_number in range(MOST_ROUNDS):
            result.tests, rows, fact_at_line = self.session.write(self.contexts[0], False)
            result.findings, finding_rows, _ = self.session.write(self.contexts[1], True)
            failures = self._run_until_failure(pending, result)
            if not failures:
                result.rows = rows
                return result
            rejected = []
            for (file, name, row), line in failures.items():
                result.unsafe += line < 0
                result.unstable += line >= 0 and file == self.destination.tests.name
                if file == self.destination.findings.name:
                    self.session.reject_finding(finding_rows[name][row])
                else:
                    fact = fact_at_line.get(line, -1) if round_number < GENTLE_ROUNDS else -1
                    rejected.append((rows[name][row], fact))
            self.session.reject(rejected)
            # A weaker assertion is a new one, which must hold in the other conditions too.
            pending[:0] = [2] * (2 not in pending)
        raise UserError(
            f"the tests of {self.target.name} keep failing under pytest, so none were written. "
            "Leave out its least predictable functions with --exclude, or replace them with --mock."
        )

    def _run_until_failure(self, pending: list[int], result: Verified) -> dict[Any, int]:
        """The run with coverage is last, so that it measures the file that gets written."""
        while pending and (result.tests or result.findings):
            is_due = pending[0] not in EXTRA_HASH_SEEDS or time.monotonic() < self._deadline
            if is_due and (failures := self._failures(self._events(pending[0], result), result)):
                return failures
            pending.pop(0)
        return {}

    def _events(self, hash_seed: int, result: Verified) -> list[dict[str, Any]]:
        is_measured = hash_seed == 1
        scratch = self.confinement.new_scratch()
        files = {self.destination.tests: result.tests}
        if hash_seed == 2:
            files[self.destination.findings] = result.findings
        linked = self.target.roots if self.target.alias else ()
        copies = stage(scratch, {path: text for path, text in files.items() if text}, linked)
        if not copies:
            return [{"event": "done"}]
        environment = {"PYTHONHASHSEED": str(hash_seed), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        if not is_measured:
            (scratch / "clock.so").symlink_to(LATER_CLOCK)  # LD_PRELOAD cannot hold a space
            environment |= {"TZ": f"ELSE{'-+'[hash_seed % 2]}9:30", "LD_PRELOAD": "../clock.so"}
        job = {
            "files": copies,
            "module": self.target.alias or self.target.name,
            "path": str(self.target.path),
            "roots": [] if self.target.alias else list(map(str, self.target.roots)),
            "cover": is_measured,
            "reverse": hash_seed % 2 == 0,
            "strict_warnings": self.strict_warnings,
        }
        child = Child(self.confinement, "gen_tests.pytest_run", scratch, job, environment)
        try:
            seconds = SECONDS_PER_RUN + SECONDS_PER_LINE * result.tests.count("\n")
            events = [json.loads(line) for line in child.read(seconds)[0].splitlines()]
            if not events or events[-1]["event"] in ("collected", "end"):
                raise UserError(f"pytest stopped on {self.target.name}: {child.last_words()}")
            return events
        finally:
            child.stop()

    def _failures(self, events: list[dict[str, Any]], result: Verified) -> dict[Any, int]:
        """For each failed test, the line at which it failed: 0 if unknown, -1 if it was unsafe."""
        failures: dict[Any, int] = {}
        running = None
        for event in events:
            match event["event"]:
                case "start":
                    running = event["file"], event["name"], event["row"]
                case "failed":
                    failures.setdefault(running, event["line"])
                case "unsafe":
                    failures[running] = -1
                case "end":
                    running = None
                case "coverage":
                    result.coverage = Coverage.read(event["data"])
                case "unloadable":
                    text = event["text"].removeprefix("E").strip()
                    raise CannotImportError(f"pytest cannot import {self.target.name}: {text}")
                case "collected" if event["changes"]:
                    raise harmful_import(self.target, "a change outside its own folder")
        if running is not None:
            failures[running] = -1
        return failures


def harmful_import(target: Target, effect: str) -> CannotImportError:
    return CannotImportError(
        f"importing {target.name} attempts {effect}, and its tests would do the same. "
        'Move that into a function, or under `if __name__ == "__main__":`.'
    )
