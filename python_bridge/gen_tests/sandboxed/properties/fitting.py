"""Finds the widest domains on which an operation always returns."""

import itertools
from collections.abc import Callable
from typing import Any

from gen_tests.model import code
from gen_tests.model.code import Code, named
from gen_tests.model.domains import Domain
from gen_tests.model.ladders import Ladders
from gen_tests.model.reader import template
from gen_tests.sandboxed.properties.lab import Drained, Lab
from gen_tests.sandboxed.properties.operations import Operation

DRAWS = 120
MOST_SAMPLES = 6
LONGEST_SAMPLE = 70


def _length(source: Code) -> int:
    return len(str(source))


def ordering_line(names: tuple[str, ...]) -> list[Code]:
    return [template("_0, _1 = sorted((_0, _1))").fill(*map(named, names))] if names else []


def caller(lab: Lab, operation: Operation) -> Callable[..., Any]:
    lines = [*ordering_line(operation.ordered), code.returning(operation.call())]
    return lab.naming.compile(operation.names, lines)


def fit(lab: Lab, ladders: Ladders, operation: Operation) -> None:
    """Sets the operation's domains. They stay empty if none is found."""
    call = caller(lab, operation)
    trials = [lab.attempt(call, sources) for sources in operation.examples]
    accepted = [trial.sources for trial in trials if trial.error is None]
    if not accepted:
        return
    if any(isinstance(trial.result, Drained) for trial in trials):
        operation.template = named("list").call(operation.template)
    rungs = []
    for column, is_hinted in zip(zip(*accepted, strict=True), operation.is_hinted, strict=True):
        samples = sorted(
            dict.fromkeys(s for s in column if _length(s) < LONGEST_SAMPLE), key=_length
        )[:MOST_SAMPLES]
        rungs.append(ladders.of(list(map(lab.value, column)), is_hinted))
        rungs[-1] += [["sampled", samples]] * bool(samples)
    if not all(rungs):
        return
    operation.widest = [ladder[0] for ladder in rungs]

    def always_returns(domains: list[Domain]) -> bool:
        call = caller(lab, operation)
        return all(lab.attempt(call, row).error is None for row in lab.inputs(domains, DRAWS))

    numeric = [
        n
        for n, d in zip(operation.names, operation.widest, strict=True)
        if d[0] in ("integers", "floats")
    ]
    kinds = dict(zip(operation.names, operation.widest, strict=True))
    pairs = [
        pair for pair in itertools.permutations(numeric, 2) if kinds[pair[0]] == kinds[pair[1]]
    ]
    for operation.ordered in [(), *pairs[:12]]:
        if always_returns(operation.widest):
            operation.domains = operation.widest
            return
    operation.ordered = ()
    # Widen one parameter at a time, starting from a single call that is known to return.
    domains: list[Domain] = [["sampled", [source]] for source in accepted[0]]
    for index, ladder in enumerate(rungs):
        choices = ([*domains[:index], rung, *domains[index + 1 :]] for rung in ladder)
        domains = next(filter(always_returns, choices), domains)
    operation.domains = domains
