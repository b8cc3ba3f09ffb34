"""Between domains and the search's own values.

The engine draws and edits a domain's members as plain *raw* data, from the shapes given here.
`realise` turns that into the member: the object in a worker, and its source in the main process.
"""

import calendar
import math
import random
import re
from collections.abc import Callable, Sequence
from typing import Any, Protocol

from gen_tests.model.catalog import Shape, ShapeKind, Slot, to_values
from gen_tests.model.code import Code
from gen_tests.model.domains import ALL_YEARS, DATETIME, SEQUENCES, Domain
from gen_tests.model.regexes import RegexSampler

# Characters that case mapping, splitting, parsing and normalising treat in their own ways.
AWKWARD = (
    "\0\t\n\r\x0b\x1c\x7f\x85\xa0\xad²½ßàİ\u0131ŉǅ\u0301ΐΣς٣"
    "\u1680ẞ\u2028\u212aⅧ\u3000中ﬁ\ufeff\U0001f600"
)
AWKWARD_TEXTS = [form.format(c) for c in AWKWARD for form in ("{}", "a{}", "A{} b")]
HUGE = 2**61  # this raw number stands for one that no machine word holds
LARGE_INTEGERS = (HUGE, -HUGE, 2**31, 10**7, 1000, -1000, 60, 0)
TINY_FLOATS = (5e-324, -1e-17, 1e-9, 0.1, 1 / 3, 0.0)
REGEX_SAMPLES = 150
STEPS_OF_A_MACHINE = 14
CLOCK = ((0, 23), (0, 59), (0, 59), (0, 999_999))
SCALARS = {"none": ShapeKind.NONE, "booleans": ShapeKind.BOOL, "binary": ShapeKind.BYTES}
RAW_TYPES = {"none": type(None), "booleans": bool, "binary": bytes}


class OutsideError(Exception):
    """The search has made a value that stands for no member of the domain."""


class Maker(Protocol):
    def value(self, source: Code) -> Any: ...
    def call(self, callee: Code, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any: ...


class SourceMaker:
    def value(self, source: Code) -> Code:
        return source

    def call(self, callee: Code, arguments: Sequence[Any], keywords: dict[str, Any]) -> Code:
        return callee.call(*arguments, **keywords)


def _positions_of(domain: Domain) -> list[Domain] | None:
    """For a domain whose raw data is a tuple, the domain of each position."""
    match domain:
        case ["tuples", parts]:
            return list(parts)
        case ["record", fields]:
            return list(fields.values())
        case ["builds", _, parts, keywords]:
            return [*parts, *keywords.values()]
        case ["dates" | "datetimes" as kind, *years]:
            limits = [years or ALL_YEARS, (1, 12), (1, 31), *CLOCK * (kind == "datetimes")]
            return [["integers", *pair] for pair in limits]
        case ["timedeltas", days]:
            return [["integers", *pair] for pair in ((-days, days - 1), (0, 86_399), CLOCK[-1])]
        case ["array", _, shape, element, _]:
            # Like Hypothesis, most arrays repeat one value. The bits say which cells do not.
            cells = math.prod(shape)
            return [["integers", 0, 2**cells - 1], element, *[element] * cells]
    return None


def slot_of(domain: Domain, index_of: Callable[[Domain], int]) -> Slot:
    """`index_of` gives the slot of a domain inside this one."""
    if (parts := _positions_of(domain)) is not None:
        return Slot([Shape(ShapeKind.ROW, children=list(map(index_of, parts)))])
    match domain:
        case ["integers", int(low), int(high)]:
            return Slot([Shape(ShapeKind.INT, low=low, high=high)], to_values([low, high]))
        case ["integers", _, _]:
            return Slot([Shape(ShapeKind.INT)], to_values(LARGE_INTEGERS))
        case ["floats", low, high]:
            return Slot([Shape(ShapeKind.FLOAT)], to_values([low, high, *TINY_FLOATS]))
        case ["text", _, _]:
            awkward = Shape(ShapeKind.CHOICE, weight=0.2, values=to_values(AWKWARD_TEXTS))
            return Slot([Shape(ShapeKind.STR), awkward], to_values(["", " ", *AWKWARD[::4]]))
        case ["regex", pattern]:
            sampler, regex = RegexSampler(random.Random(0)), re.compile(pattern)
            samples = to_values(sampler.sample(regex) for _ in range(REGEX_SAMPLES))
            return Slot([Shape(ShapeKind.CHOICE, values=samples)])
        case ["sampled", sources]:
            return Slot([Shape(ShapeKind.CHOICE, values=to_values(range(len(sources))))])
        case [name, element, _] if name in SEQUENCES:
            return Slot([Shape(ShapeKind.LIST, children=[index_of(element)])])
        case ["dictionaries", pair]:
            return Slot([Shape(ShapeKind.DICT, children=list(map(index_of, pair)))])
        case ["one_of", members]:
            return Slot([shape for part in members for shape in slot_of(part, index_of).shapes])
        case ["json", *depth]:
            return slot_of(_json_level(*depth), index_of)
        case ["steps", rules]:
            return Slot(
                [Shape(ShapeKind.ROW, children=[index_of(["step", rules])] * STEPS_OF_A_MACHINE)]
            )
        case ["step", rules]:
            pairs = [[index_of(["number of rule", n]), index_of(r)] for n, r in enumerate(rules)]
            return Slot([Shape(ShapeKind.ROW, children=pair) for pair in pairs])
        case ["number of rule", number]:
            return Slot([Shape(ShapeKind.CHOICE, values=to_values([number]))])
    return Slot([Shape(SCALARS[domain[0]])])


def _json_level(depth: int = 2) -> Domain:
    text: Domain = ["text", "", 0]
    leaves: list[Domain] = [["none"], ["integers", None, None], text]
    inner = ["json", depth - 1]
    return ["one_of", leaves + [["lists", inner, 0], ["dictionaries", [text, inner]]] * (depth > 0)]


def _typed(raw: Any, *kinds: type) -> Any:
    if type(raw) not in kinds:
        raise OutsideError
    return raw


def _integer(raw: int, low: int | None, high: int | None) -> int:
    number = raw * HUGE if abs(raw) >= HUGE else raw
    if low is not None and high is not None:
        return low + (number - low) % (high - low + 1)
    return number if low is None or number >= low else max(-number, low)


def _float(raw: float, low: float, high: float) -> float:
    if not math.isfinite(raw):
        return float(low if raw < 0 else high)
    return float(raw if low <= raw <= high else low + (raw - low) % (high - low))


def _text(raw: str, alphabet: str, shortest: int) -> str:
    text = raw.ljust(shortest, "a")
    return "".join(c if c in (alphabet or c) else alphabet[ord(c) % len(alphabet)] for c in text)


def _array(domain: Domain, values: list[Any], maker: Maker) -> Any:
    _, kit, shape, _, diagonal = domain
    bits, usual, *cells = values
    cells = [cell if bits >> place & 1 else usual for place, cell in enumerate(cells)]
    if len(shape) == 2:
        width = shape[1]
        cells = [
            [cells[row * width + column] + diagonal * (row == column) for column in range(width)]
            for row in range(shape[0])
        ]
    return maker.call(kit.make, [cells], {})


def _assemble(domain: Domain, values: list[Any], maker: Maker) -> Any:
    match domain:
        case ["record", fields]:
            return dict(zip(fields, values, strict=True))
        case ["builds", source, parts, keywords]:
            named = dict(zip(keywords, values[len(parts) :], strict=True))
            return maker.call(source, values[: len(parts)], named)
        case ["dates" | "datetimes" as kind, *_]:
            values[2] = min(values[2], calendar.monthrange(*values[:2])[1])
            return maker.call(DATETIME.dot(kind[:-1]), values, {})
        case ["timedeltas", _]:
            return maker.call(DATETIME.dot("timedelta"), values, {})
        case ["array", *_]:
            return _array(domain, values, maker)
    return tuple(values)


def realise(domain: Domain, raw: Any, maker: Maker) -> Any:
    """Raw data outside a range or an alphabet is folded into it, so that no draw is wasted."""
    match domain:
        case ["integers", low, high]:
            return _integer(_typed(raw, int), low, high)
        case ["floats", low, high]:
            return _float(_typed(raw, float, int), low, high)
        case ["text", alphabet, shortest]:
            return _text(_typed(raw, str), alphabet, shortest)
        case ["regex", pattern]:
            if not re.fullmatch(pattern, _typed(raw, str)):
                raise OutsideError
            return raw
        case ["sampled", sources]:
            return maker.value(sources[_typed(raw, int) % len(sources)])
        case [name, element, shortest] if name in SEQUENCES:
            if len(_typed(raw, list)) < shortest:
                raise OutsideError
            return SEQUENCES[name](realise(element, item, maker) for item in raw)
        case ["dictionaries", [key, value]]:
            items = _typed(raw, dict).items()
            return {realise(key, k, maker): realise(value, v, maker) for k, v in items}
        case ["one_of", members]:
            for member in members:
                try:
                    return realise(member, raw, maker)
                except OutsideError:
                    continue
            raise OutsideError
        case ["json", *depth]:
            return realise(_json_level(*depth), raw, maker)
        case ["steps", rules]:
            return [_step(rules, step, maker) for step in _typed(raw, tuple)]
        case [name] if name in RAW_TYPES:
            return _typed(raw, RAW_TYPES[name])
    parts = _positions_of(domain) or []
    if len(_typed(raw, tuple)) != len(parts):
        raise OutsideError
    values = [realise(part, item, maker) for part, item in zip(parts, raw, strict=True)]
    return _assemble(domain, values, maker)


def _step(rules: Sequence[Domain], raw: Any, maker: Maker) -> tuple[int, Any]:
    if len(_typed(raw, tuple)) != 2:
        raise OutsideError
    number = _typed(raw[0], int) % len(rules)
    return number, realise(rules[number], raw[1], maker)
