"""Candidate properties. Names play no part: each is proposed from types, and then tried."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from gen_tests import _native
from gen_tests.model import code
from gen_tests.model.code import (
    Code,
    Syntax,
    literal,
    named,
)
from gen_tests.model.domains import Domain, is_open
from gen_tests.model.laws import Law
from gen_tests.model.reader import template
from gen_tests.sandboxed.properties.fitting import ordering_line
from gen_tests.sandboxed.properties.lab import Lab, Trial
from gen_tests.sandboxed.properties.operations import Operation

NUMBERS = ("integers", "floats")
MUTABLE = ("lists", "sets", "dictionaries", "record")
SIZED = ("text", "regex", "binary", "variable_tuples", *MUTABLE)
NEUTRALS: dict[str, tuple[object, ...]] = {
    "integers": (0, 1),
    "floats": (0, 1),
    "text": ("",),
    "lists": ([],),
}
RAISES_ONLY = "raises only these errors"
# A law of one of these kinds, on the same function and variable, makes those on the right needless.
IMPLIES = {
    "linear": ("monotonic", "bound", "commutative", "associative", "identity", "involution"),
    "kept elements": ("kept length", "no longer", "subset"),
    "kept length": ("no longer",),
    "round trip": ("round trip",),
    "member": ("subset", "no longer"),
    "range": ("bound",),
    "agreement": ("bound", "no longer", "monotonic"),
}


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e15


def _has_items(value: Any) -> bool:
    return any(True for _ in value)


class Proposer:
    """`trials` are calls of the operation, on its domains."""

    def __init__(self, lab: Lab, operation: Operation, trials: list[Trial]) -> None:
        self._lab, self._op, self._trials = lab, operation, trials
        self._givens = dict(zip(operation.names, operation.domains, strict=True))
        self._call = operation.call()
        self._results = [trial.result for trial in trials]

    def _law(self, kind: str, words: str, *lines: Code, **twins: str) -> Law:
        """`twins` are further variables, each like one of the operation's."""
        op = self._op
        parameters = dict(zip(op.names, op.parameters, strict=True))
        givens = self._givens | {twin: self._givens[name] for twin, name in twins.items()}
        parameters |= {twin: parameters[name] for twin, name in twins.items()}
        body = [*ordering_line(op.ordered), *lines]
        return Law(kind, op.name, f"test_{op.words}_{words}", givens, body, parameters)

    def _mostly(self, name: str, is_true: Any, share: float = 0.9) -> bool:
        index, count = self._op.names.index(name), 0
        for trial in self._trials:
            outcome = self._lab.attempt(
                lambda x, r=trial.result: bool(is_true(x, r)), trial.sources[index:][:1]
            )
            count += outcome.result is True
        return count >= share * len(self._trials)

    def _is_always_empty(self) -> bool:
        """An empty collection equals any other, and is part of every input."""
        checks = (self._lab.attempt(partial(_has_items, r), []) for r in self._results)
        return all(trial.result is False for trial in checks)

    def propose(self, others: Sequence[Operation]) -> Iterator[Law]:
        """The most telling come first."""
        open_names = [name for name, domain in self._givens.items() if is_open(domain)]
        altered = [name for name in open_names if not self._mostly(name, lambda x, r: x == r)]
        for name in altered:
            if not self._mostly(name, lambda x, result: result == [x], share=0.5):
                yield from self._round_trips(name, others)
        yield from self._linear()
        is_empty = self._is_always_empty()
        for other in others if altered == open_names and not is_empty else ():
            if other.domains == self._op.domains and other.name > self._op.name:
                same = other.call(**dict(zip(other.names, map(named, self._op.names), strict=True)))
                yield self._law("agreement", f"agrees_with_{other.words}", _equal(self._call, same))
        for name in open_names:
            if not self._mostly(name, lambda x, result: x == result, share=1):
                yield from self._repetitions(name)
        yield from self._algebra()
        yield from self._bounds()
        for name in open_names if not is_empty else ():
            yield from self._contents(name)
        for name in open_names:
            yield from self._monotonic(name)

    def _round_trips(self, name: str, others: Sequence[Operation]) -> Iterator[Law]:
        for other in others:
            rest = dict(zip(other.names[1:], other.parameters[1:], strict=True))
            unset = {n: p for n, p in rest.items() if n == name or n not in self._op.names}
            if other.names and set(unset.values()) <= other.defaults.keys():
                omitted, variable = dict.fromkeys(unset), named(name)
                back, alone = (
                    other.call(**{other.names[0]: given}, **omitted)
                    for given in (self._call, variable)
                )
                # A function that leaves the input as it is undoes nothing.
                keeps = self._lab.naming.compile(self._op.names, [_equal(alone, variable)])
                kept = sum(not self._lab.attempt(keeps, t.sources).error for t in self._trials)
                if 2 * kept < len(self._trials):
                    yield self._law(
                        "round trip", f"is_undone_by_{other.words}", _equal(back, variable)
                    )

    def _repetitions(self, name: str) -> Iterator[Law]:
        twice = self._op.call(**{name: self._call})
        if self._mostly(name, lambda x, result: type(x) is type(result)):
            yield self._law("involution", "undoes_itself", _equal(twice, named(name)))
            yield self._law("idempotent", "is_idempotent", _equal(twice, self._call))

    def _algebra(self) -> Iterator[Law]:
        op = self._op
        if len(op.names) != 2 or op.domains[0] != op.domains[1] or op.ordered:
            return
        first, second = op.names
        a, b, c = map(named, (first, second, "third"))

        def f(left: Code, right: Code) -> Code:
            return op.call(**{first: left, second: right})

        yield self._law("commutative", "is_commutative", _equal(f(a, b), f(b, a)))
        if self._mostly(first, lambda x, result: type(x) is type(result)):
            line = _equal(f(f(a, b), c), f(a, f(b, c)))
            yield self._law("associative", "is_associative", line, third=first)
        for neutral in NEUTRALS.get(op.domains[0][0], ()):
            law = self._law("identity", "has_an_identity", _equal(f(a, literal(neutral)), a))
            del law.givens[second], law.parameters[second]
            yield law

    def _linear(self) -> Iterator[Law]:
        if not all(domain[0] in NUMBERS for domain in self._op.domains) or self._op.ordered:
            return
        rows = [(list(map(self._lab.value, t.sources)), t.result) for t in self._trials]
        rows = [(xs, y) for xs, y in rows if _is_number(y) and all(abs(x) < 1e6 for x in xs)]
        if not (factors := _native.fit_linear([xs for xs, _ in rows], [y for _, y in rows])):
            return
        is_whole = all(type(y) is int for _, y in rows)
        if formula := _formula(factors, self._op.names):
            text = "assert _0 == _1" if is_whole else "assert math.isclose(_0, _1, abs_tol=1e-6)"
            yield self._law("linear", "is_linear", template(text).fill(self._call, formula))

    def _claim(self, kind: str, words: str, text: str, *names: str) -> Law:
        """In `text`, the first hole is the call, and the others are these variables."""
        return self._law(
            kind, words, template(f"assert {text}").fill(self._call, *map(named, names))
        )

    def _bounds(self) -> Iterator[Law]:
        if not all(type(result) in (int, float) for result in self._results):
            return
        if self._op.ordered:
            low, high = self._op.ordered
            yield self._claim(
                "range", f"stays_between_{low}_and_{high}", "_1 <= _0 <= _2", low, high
            )
        yield self._claim("range", "stays_between_0_and_1", "0 <= _0 <= 1")
        for name, domain in self._givens.items():
            if domain[0] in NUMBERS:
                yield self._claim("bound", f"is_at_most_{name}", "_0 <= _1", name)
                yield self._claim("bound", f"is_at_least_{name}", "_0 >= _1", name)
            elif domain[0] in SIZED:
                yield self._claim(
                    "range", f"is_at_most_the_length_of_{name}", "0 <= _0 <= len(_1)", name
                )
        if self._call.parts[:1] != [named("len")]:
            yield self._claim("bound", "is_never_negative", "_0 >= 0")

    def _contents(self, name: str) -> Iterator[Law]:
        call, kind = self._call, self._givens[name][0]
        if kind in SIZED and not self._mostly(name, lambda x, result: x is result):
            yield self._claim(
                "kept elements", f"keeps_the_items_of_{name}", "sorted(_0) == sorted(_1)", name
            )
            yield self._claim(
                "kept length", f"keeps_the_length_of_{name}", "len(_0) == len(_1)", name
            )
            yield self._claim("subset", f"takes_its_items_from_{name}", "set(_0) <= set(_1)", name)
            yield self._claim("no longer", f"is_no_longer_than_{name}", "len(_0) <= len(_1)", name)
            if kind in MUTABLE:
                yield self._claim("member", f"is_one_of_{name}", "_0 in _1", name)
        if any(isinstance(result, list) and result[2:] for result in self._results):
            lines = template("result = _0").fill(call), template("assert result == sorted(result)")
            yield self._law("sorted", "is_sorted", *lines)
        if kind in MUTABLE:
            before = template("before = copy.deepcopy(_0)").fill(named(name))
            use = call if call.kind == Syntax.CALL else template("_ = _0").fill(call)
            check = _equal(named(name), named("before"))
            yield self._law("unchanged", f"leaves_{name}_unchanged", before, use, check)

    def _monotonic(self, name: str) -> Iterator[Law]:
        is_numeric = all(type(result) in (int, float) for result in self._results)
        if is_numeric and self._givens[name][0] in NUMBERS and name not in self._op.ordered:
            other = f"larger_{name}"
            for sign, words in (("<=", "rises"), (">=", "falls")):
                line = code.asserting(
                    code.binary(self._call, sign, self._op.call(**{name: named(other)}))
                )
                lines = *ordering_line((name, other)), line
                yield self._law("monotonic", f"{words}_with_{name}", *lines, **{other: name})


def _equal(left: Code, right: Code) -> Code:
    return template("assert _0 == _1").fill(left, right)


def _formula(factors: Sequence[float], names: Sequence[str]) -> Code | None:
    """The sum of each variable times its factor, and of the last factor alone."""
    formula = None
    for factor, name in zip(factors, [*names, ""], strict=True):
        size = float(f"{factor if formula is None else abs(factor):.9g}")
        term = literal(int(size) if size.is_integer() else size)
        if name and abs(size) == 1:
            term = named(name) if size > 0 else template("-_0").fill(named(name))
        elif name:
            term = code.binary(term, "*", named(name))
        if factor:
            formula = term if formula is None else code.binary(formula, "-+"[factor > 0], term)
    return formula


def _suppressing(lab: Lab, errors: list[type], statement: Code) -> Code:
    names = sorted(map(lab.naming.of_nearest, errors), key=str)
    return (
        code.within(template("contextlib.suppress").call(*names), [statement])
        if names
        else statement
    )


def errors_law(lab: Lab, op: Operation, errors: list[type], result_type: type) -> Law:
    """On the widest domains, the operation gives its usual type or raises one of `errors`."""
    check = template("assert isinstance(_0, _1)").fill(
        op.call(), lab.naming.of_nearest(result_type)
    )
    lines = [_suppressing(lab, errors, check)]
    words = "raises_only_expected_errors" if errors else f"returns_{result_type.__name__.lower()}"
    givens = dict(zip(op.names, op.widest, strict=True))
    parameters = dict(zip(op.names, op.parameters, strict=True))
    return Law(RAISES_ONLY, op.name, f"test_{op.words}_{words}", givens, lines, parameters)


def invariants(
    lab: Lab, made: Domain, methods: list[Operation], errors: list[type]
) -> Iterator[Law]:
    """What stays true of an object through any sequence of calls of `methods`."""
    name, title = methods[0].names[0], methods[0].name.rpartition(".")[0]
    steps = [
        ["tuples", [["sampled", [literal(m.name.rpartition(".")[2])]], ["tuples", m.widest[1:]]]]
        for m in methods
    ]
    givens: dict[str, Domain] = {
        name: made,
        "calls": ["lists", ["one_of", steps] if steps[1:] else steps[0], 0],
    }
    subject = named(name)
    step = _suppressing(lab, errors, template("getattr(_0, method)(*arguments)").fill(subject))
    rows = list(lab.inputs(list(givens.values()), 40))

    def loop(*checks: Code) -> Code:
        return Code(
            Syntax.FOR,
            parts=[template("method, arguments"), named("calls"), code.block([step, *checks])],
        )

    def ever_changes(measure: Code, claim: str) -> bool:
        lines = [
            template("before = _0").fill(measure),
            loop(),
            template(f"return bool({claim})").fill(measure),
        ]
        function = lab.naming.compile(list(givens), lines)
        return any(lab.attempt(function, row).result for row in rows)

    # What the calls never change needs no invariant.
    sample = lab.attempt(lambda value: value, rows[0][:1]).result
    fields = {n: lab.attempt(partial(getattr, sample, n), []) for n in dir(sample) if n[0] != "_"}
    numbers = [n for n, trial in fields.items() if type(trial.result) in (int, float)]
    numbers = [n for n in numbers[:8] if ever_changes(subject.dot(n), "_0 != before")]
    claims = {f"{n}_is_never_negative": code.binary(subject.dot(n), ">=", 0) for n in numbers}
    if ever_changes(named("len").call(subject), "_0 > before + 1"):
        claims["stays_sorted"] = template("list(_0) == sorted(_0)").fill(subject)
        claims["length_counts_its_items"] = template("len(_0) == len(list(_0))").fill(subject)
    for n, m in ((n, m) for n in numbers[:4] for m in numbers[:4] if n != m):
        claims[f"{n}_is_at_most_{m}"] = code.binary(subject.dot(n), "<=", subject.dot(m))
    for words, claim in claims.items():
        yield Law(
            "invariant", title, f"test_{name}_{words}", givens, [loop(code.asserting(claim))], {}
        )
