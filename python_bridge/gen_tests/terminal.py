"""Progress on standard error, and the summary on standard output."""

import os
import shlex
import shutil
import sys
import time
from collections.abc import Iterator
from typing import Any

from gen_tests.marks import plain
from gen_tests.pipeline import ModuleRun
from gen_tests.stages import Layer

SECONDS_BETWEEN_PLAIN_LINES = 5
MOST_FINDINGS = 5
SANDBOXES = {
    Layer.LANDLOCK: "Landlock and seccomp",
    Layer.NAMESPACE: "a read-only namespace and seccomp",
    Layer.SECCOMP: "seccomp alone, so code that writes files goes untested",
    Layer.AUDIT: "audit hooks alone; WARNING: native code is not confined",
}


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class Terminal:
    def __init__(self, explain: bool) -> None:
        self._explain = explain
        self._is_live = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._last_line = time.monotonic()

    def progress(self, runs: list[ModuleRun]) -> None:
        statuses = [_status(run) for run in runs if run.phase not in ("waiting", "done")]
        if self._is_live:
            done = sum(run.phase == "done" for run in runs)
            line = (f"[{done}/{len(runs)}] " if runs[1:] else "") + " | ".join(statuses)
            sys.stderr.write(f"\r\x1b[K{line[: shutil.get_terminal_size().columns - 1]}")
            sys.stderr.flush()
        elif time.monotonic() - self._last_line > SECONDS_BETWEEN_PLAIN_LINES:
            self._last_line = time.monotonic()
            for status in statuses:
                self.note(status)

    def clear(self) -> None:
        if self._is_live:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()

    def note(self, text: str) -> None:
        self.clear()
        print(text, file=sys.stderr, flush=True)

    def result(self, run: ModuleRun) -> None:
        self.clear()
        if run.error:
            self.note(f"error: {run.error}")
        elif run.entry:
            print("\n".join(self._describe(run, run.entry)), flush=True)

    def _describe(self, run: ModuleRun, entry: dict[str, Any]) -> Iterator[str]:
        name = entry["module"]
        if entry["stop_reason"] == "nothing to test":
            yield f"{name}: nothing to test; it has no function or method that may be called"
            return
        if entry["tests"]:
            mutants = entry["mutants"]
            killed = f", {mutants['killed']} of {_count(mutants['total'], 'mutant')} killed"
            tests = _count(entry["tests"], "test")
            killed *= bool(mutants["total"])
            yield f"{name}: {tests}, {entry['coverage']:g}% coverage{killed}"
        else:
            yield f"{name}: no safe and stable test was found; --explain says what is in the way"
        yield from (f"  wrote {file}" for file in entry["files"])
        if run.destination.kept:
            yield f"  left {os.path.relpath(run.destination.kept)} alone: it is edited, or not ours"
        if entry["mocked"]:
            yield f"  mocked {', '.join(entry['mocked'])}"
        if entry["blocked"]:
            yield "  blocked on import (pytest will allow it): " + ", ".join(entry["blocked"][:3])
        if blocked := entry["blocked_executions"] + entry["dropped_as_unsafe"]:
            yield f"  blocked {_count(blocked, 'trial')} that reached past the mocks"
        for finding in entry["findings"][:MOST_FINDINGS]:
            yield "  finding: {kind} in {function}, line {line}".format(**finding)
        if more := entry["findings"][MOST_FINDINGS:]:
            yield f"  and {_count(len(more), 'more finding')}"
        if self._explain:
            yield from (f"  line {miss['line']}: {_advice(miss)}" for miss in entry["misses"])

    def summary(self, runs: list[ModuleRun], layer: Layer, out: str) -> None:
        self.clear()
        if any(run.entry and run.entry["executions"] for run in runs):
            print(f"Sandbox: {SANDBOXES[layer]}.")
        if any(run.entry and run.entry["files"] for run in runs):
            print(f"Next: pytest {shlex.quote(out)}")


def _status(run: ModuleRun) -> str:
    session = run.session
    if session is None or run.phase != "searching":
        return f"{run.target.name}: {run.phase}"
    covered, executions, seconds, limit = session.status()
    share, rate = covered / max(run.goal_count, 1), executions / max(seconds, 0.01)
    left = f", {max(limit - seconds, 0):.0f} s left" if limit else ""
    return f"{run.target.name}: {share:.0%} of goals, {rate:,.0f} executions/s{left}"


def _advice(miss: dict[str, Any]) -> str:
    if miss["error"] == "blocked":
        return "it reaches outside the sandbox; replace the collaborator with --mock"
    if miss["error"]:
        return f"every call through it ends in {miss['error']}; add a type hint or a --factory"
    if not miss["was_called"]:
        return "no call reaches this function; add a doctest or a --factory for its arguments"
    closest = f" (closest: {plain(miss['closest'])})" if miss["closest"] else ""
    return f"{miss['condition'] or 'it is never reached'}{closest}; add an example as a doctest"
