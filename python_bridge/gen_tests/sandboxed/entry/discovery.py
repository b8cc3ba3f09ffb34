"""The confined process that finds a module's laws, by trying each candidate on many inputs."""

import ast
import contextlib
import enum
import importlib
import importlib.util
import itertools
import pkgutil
import re
import signal
import sys
import time
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gen_tests import _native
from gen_tests.model import code
from gen_tests.model.catalog import Fit
from gen_tests.model.code import Code, Syntax, named
from gen_tests.model.domains import Domain, contains, is_decidable, is_open
from gen_tests.model.jobs.discovery import DISCOVERY, DiscoveryJob, Example
from gen_tests.model.jobs.program import Done
from gen_tests.model.ladders import Ladders
from gen_tests.model.laws import Law
from gen_tests.model.module_catalog import Catalog
from gen_tests.model.reader import template
from gen_tests.model.stages import Stage
from gen_tests.sandboxed.analysis.project import Project
from gen_tests.sandboxed.properties.fitting import caller, fit
from gen_tests.sandboxed.properties.lab import Lab
from gen_tests.sandboxed.properties.laws import IMPLIES, Proposer, errors_law, invariants
from gen_tests.sandboxed.properties.operations import Operation, find_operations
from gen_tests.sandboxed.startup import confine, connect
from gen_tests.sandboxed.subject.loader import forget_package
from gen_tests.sandboxed.subject.mutants import MutantSwapper, find_mutants
from gen_tests.sandboxed.suites.forks import Send, in_forks
from gen_tests.syntax.exclusions import Exclusions
from gen_tests.syntax.nodes import first_line
from gen_tests.syntax.statements import instrument
from gen_tests.syntax.trees import read_source

MEMORY_MB = 256
FIRST_DRAWS, ALL_DRAWS = 60, 1000
MOST_LAWS = 3  # for one callable
MOST_EXAMPLES = 3
NEARLY = 0.75  # a round trip that holds this often was meant to hold always
SECONDS_PER_STEP = 3


class Discovery:
    def __init__(self, job: DiscoveryJob, project: Project) -> None:
        project.naming.helpers |= job["catalog"].helpers
        words = sorted(text for text in project.close_texts if 0 < len(text) < 6)
        self._lab = Lab(project.naming, words)
        self._project = project
        self._built: dict[type, Domain] = {}
        holders = [
            project.module,
            *(v for v in vars(project.module).values() if isinstance(v, type)),
        ]
        regexes = [v for h in holders for v in vars(h).values() if isinstance(v, re.Pattern)]
        patterns = [_with_flags(regex) for regex in regexes if isinstance(regex.pattern, str)]
        self._ladders = Ladders(list(dict.fromkeys(patterns)), self._domain_of_class)
        self._operations = list(
            find_operations(project, list(_described_callables(job["catalog"])))
        )
        for operation in self._operations:
            _add_examples(operation, job["examples"])
        source = read_source(project.path)
        goals = instrument(ast.parse(source), Exclusions(source, ""))
        self._mutants = find_mutants(project.tree, goals)
        self._swapper = MutantSwapper(self._mutants, project.path, project.tree)

    def _domain_of_class(self, kind: type) -> Domain | None:
        if issubclass(kind, enum.Enum) and (name := self._project.naming.of(kind)):
            return ["sampled", [name.dot(member.name) for member in kind]]
        return self._built.get(kind)

    def run(self, seconds: float) -> Iterator[Law]:
        """Each step runs in a fork, so a crash or a hang in native code costs only that step."""
        deadline = time.monotonic() + seconds
        operations = sorted(self._operations, key=lambda op: not isinstance(op.function, type))
        due = (op for op in operations if time.monotonic() < deadline - seconds / 2)
        for operation, messages in in_forks(due, self._fit):
            vars(operation).update(*messages)
            operation.ordered = tuple(operation.ordered)
            if isinstance(operation.function, type) and operation.domains and not operation.ordered:
                self._built[operation.function] = operation.as_domain()
        due = (op for op in self._operations if op.widest and time.monotonic() < deadline)
        for _, found in in_forks(due, self._study):
            yield from found

    def _fit(self, operation: Operation, send: Send[dict[str, object]]) -> None:
        _limit_time()
        fit(self._lab, self._ladders, operation)
        send({key: vars(operation)[key] for key in ("template", "domains", "widest", "ordered")})

    def _study(self, op: Operation, send: Send[Law]) -> None:
        _limit_time()
        kept: list[Law] = []
        for law in self._candidates(op):
            is_implied = any(
                law.kind in IMPLIES.get(k.kind, ()) or k.name == law.name for k in kept
            )
            if len(kept) < MOST_LAWS and not is_implied and self._holds(law, op):
                kept += [law] * (law.counterexample is None)
                send(law)
        # For a method, "it returns its usual type" says too little.
        is_telling = op.widest != op.domains or not (kept or op.owner or op.is_drained)
        if is_telling and all(map(is_open, op.widest[:1])) and op.widest[op.is_method :]:
            errors, kinds = self._endings(op, op.widest)
            if (
                len(kinds) == 1
                and kinds[0] is not type(None)
                and errors is not None
                and (errors or not op.owner)
            ):
                law = errors_law(self._lab, op, errors, kinds[0])
                if self._holds(law, op):
                    send(law)

    def _candidates(self, op: Operation) -> Iterator[Law]:
        lab, call = self._lab, caller(self._lab, op)
        if isinstance(op.function, type):
            yield from self._invariants(op)
        if not any(map(is_open, op.domains)) or self._says_little(op):
            return
        known = [row for row in op.examples if self._is_inside(row, op.domains)]
        trials = [lab.attempt(call, row) for row in (*known, *lab.inputs(op.domains, FIRST_DRAWS))]
        shown = {lab.attempt(lambda t=trial: repr(t.result), []).result for trial in trials}
        if len(shown) > 1 and all(trial.error is None for trial in trials):
            others = [other for other in self._operations if other is not op and other.widest]
            yield from Proposer(lab, op, trials).propose(others)

    def _says_little(self, op: Operation) -> bool:
        """True with a fixed argument, on empty collections, or if it returns its own object."""
        lab, rows = self._lab, list(self._lab.inputs(op.domains, 9))
        if any(domain[0] == "sampled" and not domain[1][1:] for domain in op.domains):
            return True
        is_same = lab.naming.compile(
            op.names, [template("return _0 is _1").fill(op.call(), named(op.names[0]))]
        )
        is_empty = all(lab.attempt(len, row[:1]).result == 0 for row in rows)
        return op.is_method and (is_empty or all(lab.attempt(is_same, r).result for r in rows))

    def _invariants(self, constructor: Operation) -> Iterator[Law]:
        made = self._built.get(constructor.function)
        methods, errors = [], set()
        for op in self._operations:
            is_plain = op.is_method_call and not any(op.keywords)
            if (
                made
                and is_plain
                and op.is_method
                and op.owner is constructor.function
                and op.widest
            ):
                raised, kinds = self._endings(op, [made, *op.widest[1:]])
                if raised is not None and (kinds == [type(None)] or not kinds):
                    methods.append(op)
                    errors |= set(raised)
        if made and methods:
            constructor.reach = constructor.reach.union(*(op.reach for op in methods))
            yield from invariants(self._lab, made, methods[:6], list(errors))

    def _endings(
        self, op: Operation, domains: list[Domain]
    ) -> tuple[list[type] | None, list[type]]:
        """The errors, unless one of them is incidental, and the types of the results."""
        call = caller(self._lab, replace(op, ordered=()))
        trials = [
            self._lab.attempt(call, row) for row in self._lab.inputs(domains, 2 * FIRST_DRAWS)
        ]
        errors = list({type(trial.error) for trial in trials if trial.error})
        is_sound = all(self._project.owns(e) or e is ValueError for e in errors)
        kinds = Counter(type(trial.result) for trial in trials if trial.error is None)
        return errors if is_sound else None, list(kinds)

    def _holds(self, law: Law, op: Operation) -> bool:
        """True also for a near miss, which gets its counterexample."""
        lab, domains = self._lab, list(law.givens.values())
        check = lab.naming.compile(list(law.givens), law.lines)
        known = [
            r for r in op.examples if list(law.givens) == op.names and self._is_inside(r, domains)
        ]
        rows = [*known, *lab.inputs(domains, FIRST_DRAWS)]
        tolerated = (1 - NEARLY) * len(rows) if law.kind == "round trip" else 0
        failing = []
        for number, row in enumerate(itertools.chain(rows, lab.inputs(domains, ALL_DRAWS))):
            if (error := lab.attempt(check, row).error) is not None:
                failing.append(
                    (
                        not isinstance(error, AssertionError),
                        sum(len(str(source)) for source in row),
                        row,
                    )
                )
            if len(failing) > tolerated or (failing and number >= len(rows)):
                break
        if failing:
            is_other_error, _, law.counterexample = min(failing)
            return (
                len(failing) <= tolerated and not is_other_error and all(map(is_decidable, domains))
            )
        law.examples = [row for row in known if row in op.examples[: op.boundaries]][:MOST_EXAMPLES]
        return self._kills_a_mutant(check, rows[:FIRST_DRAWS], op)

    def _is_inside(self, row: list[Code], domains: list[Domain]) -> bool:
        if not all(map(is_decidable, domains)):
            return False
        return self._lab.attempt(lambda *xs: all(map(contains, domains, xs)), row).result is True

    def _kills_a_mutant(self, check: Any, rows: list[list[Code]], op: Operation) -> bool:
        near = [n for n, m in enumerate(self._mutants) if first_line(m.function) in op.reach]
        try:
            for number in near[:40]:
                self._swapper.swap_in(number)
                if any(self._lab.attempt(check, row).error for row in rows):
                    return True
            return False
        finally:
            self._swapper.swap_in(-1)


def _described_callables(catalog: Catalog) -> Iterator[dict[str, Any]]:
    """The records, with what `find_operations` must know of their slots."""
    for record in catalog.callables:
        shapes = [next(iter(catalog.slots[p.slot].shapes), None) for p in record.parameters]
        parameters = [
            vars(parameter) | {"is_hinted": shape is not None and shape.fit == Fit.DECLARED}
            for parameter, shape in zip(record.parameters, shapes, strict=True)
        ]
        receiver = shapes[0] if record.has_receiver and shapes else None
        name = catalog.types[receiver.target].variable if receiver else ""
        yield vars(record) | {"parameters": parameters, "receiver_name": name}


def _limit_time() -> None:
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_PER_STEP)
    signal.alarm(10 * SECONDS_PER_STEP)


def _with_flags(regex: re.Pattern[str]) -> str:
    letters = "".join(c for c in "aimsx" if regex.flags & getattr(re, c.upper()))
    return (
        f"(?{letters}){regex.pattern}"
        if letters and not regex.pattern.startswith("(?")
        else regex.pattern
    )


def _add_examples(operation: Operation, examples: list[Example]) -> None:
    for name, arguments, is_written in examples:
        given = operation.defaults | arguments
        row = [given[p] for p in operation.parameters if p in given]
        if (
            name == operation.name
            and len(row) == len(operation.parameters)
            and row not in operation.examples
        ):
            uses_fixture = any(r.kind == Syntax.FIXTURE for r in code.block(row).references())
            operation.examples += [row] * (not uses_fixture)
            operation.boundaries += is_written and not uses_fixture


def main() -> None:
    job, replies = connect(DISCOVERY)
    confine(job, Stage.ZYGOTE)
    sys.path[:0] = job["roots"]
    forget_package(job["module"])
    if job["location"]:
        spec: Any = importlib.util.spec_from_file_location(job["module"], job["path"])
        sys.modules[job["module"]] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[job["module"]])
    if job["set_up"]:
        pkgutil.resolve_name(job["set_up"])()
    module = importlib.import_module(job["module"])
    discovery = Discovery(job, Project(module, job["path"], job["roots"], job["location"], []))
    _native.limit_resources(MEMORY_MB)
    warnings.simplefilter("error")
    with contextlib.suppress(MemoryError):
        for law in discovery.run(job["seconds"]):
            replies.send(law)
    replies.send(Done())


if __name__ == "__main__":
    main()
