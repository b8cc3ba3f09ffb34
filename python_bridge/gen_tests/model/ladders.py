"""From a test's own values to domains that hold them, widest first."""

import datetime
import itertools
import re
import string
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gen_tests.model.domains import PLAIN, SEQUENCES, Domain

INTEGER_RANGES = [(None, None), (0, None), (1, None), (-1000, 1000), (0, 1000), (1, 1000), (1, 12)]
FLOAT_RANGES = [(-1e9, 1e9), (-1e3, 1e3), (0.0, 1e9), (0.001, 1e3), (0.0, 1.0)]
MOST_CHOICES = 16
SMALL_ALPHABETS = (string.ascii_lowercase, string.digits)


@dataclass
class Ladders:
    last_patterns: Sequence[str] = ()  # for when no alphabet will do

    def of(self, values: Sequence[Any], keeps_kinds: bool) -> list[Domain]:
        """With `keeps_kinds`, several types give a union; otherwise the commonest wins."""
        counts = Counter(map(type, values))
        if {int, float} <= counts.keys():
            counts[float] += counts.pop(int)
        kinds = [kind for kind, _ in counts.most_common()]
        groups = [[value for value in values if type(value) is kind] for kind in kinds[:4]]
        ladders = [
            ladder for group in groups if (ladder := list(self._of_kind(group, keeps_kinds)))
        ]
        ladders.sort(key=lambda ladder: ladder == [["none"]])
        if ladders[1:] and keeps_kinds:
            return [["one_of", [ladder[0] for ladder in ladders]], *ladders[0]]
        if not values:
            return [["integers", *pair] for pair in INTEGER_RANGES[::3]]
        return [rung for ladder in ladders[:2] for rung in ladder if rung != ["none"]]

    def _of_kind(self, values: list[Any], keeps_kinds: bool) -> Iterator[Domain]:
        kind = type(values[0])
        if kind in (int, float):
            name, ranges = ("integers", INTEGER_RANGES) if kind is int else ("floats", FLOAT_RANGES)
            finite = [value for value in values if abs(value) < 1e9]
            seen = [(min(finite), max(finite))] if len(set(finite)) > 1 else []
            yield from ([name, *pair] for pair in [*ranges[:-1], *seen, ranges[-1]])
        elif kind is str:
            yield from self._of_texts(values)
        elif kind is dict:
            yield from self._of_dictionaries(values, keeps_kinds)
        elif kind is tuple and len({len(value) for value in values}) == 1 and values[0]:
            columns = [self.of(column, keeps_kinds) for column in zip(*values, strict=True)]
            yield from (["tuples", parts] for parts in _abreast(columns))
        elif kind in SEQUENCES.values():
            name = next(name for name, made in SEQUENCES.items() if made is kind)
            elements = self.of([item for value in values for item in value], keeps_kinds)
            yield from ([name, element, size] for element in elements for size in (0, 1))
        elif kind is datetime.timedelta:
            yield from (["timedeltas", days] for days in (100_000, 100))
        elif kind is datetime.datetime:
            yield from [["datetimes"]] * all(value.tzinfo is None for value in values[:1])
        elif kind in PLAIN.values():
            yield [next(name for name, made in PLAIN.items() if made is kind)]

    def _of_texts(self, values: list[str]) -> Iterator[Domain]:
        yield from (["text", "", 0], ["text", "", 1])
        yield from (["text", alphabet, 1] for alphabet in SMALL_ALPHABETS)
        yield from (["regex", pattern] for pattern in self.last_patterns if pattern)

    def _of_dictionaries(self, values: list[dict[Any, Any]], keeps_kinds: bool) -> Iterator[Domain]:
        parts = [
            [part for value in values for part in view(value)] for view in (dict.keys, dict.values)
        ]
        rungs = _abreast([self.of(part, keeps_kinds) for part in parts])
        yield from (["dictionaries", pair] for pair in itertools.islice(rungs, 1))
        keys = [key for key in values[0] if type(key) is str and all(key in v for v in values)]
        columns = [self.of([value[key] for value in values], keeps_kinds) for key in keys]
        yield from (["record", dict(zip(keys, row, strict=True))] for row in _abreast(columns))


def _abreast(ladders: list[list[Domain]]) -> Iterator[list[Domain]]:
    """A rung of each, the widest choices first."""
    steps = itertools.product(*(range(min(len(ladder), 5)) for ladder in ladders[:4]))
    for choice in sorted(steps, key=sum)[:MOST_CHOICES] if ladders and all(ladders) else ():
        yield [ladder[choice[i] if i < len(choice) else 0] for i, ladder in enumerate(ladders)]


def shape_of(texts: Sequence[str]) -> str:
    """A pattern for texts like these: the same punctuation, with other numbers and words."""

    def widened(found: re.Match[str]) -> str:
        number, lower, upper = found.groups()
        if number:
            return "(0|[1-9][0-9]*)" if number == str(int(number)) else f"[0-9]{{{len(number)}}}"
        return "[a-z]+" if lower else "[A-Z]+" if upper else re.escape(found[0])

    shapes = (re.sub(r"(?s)([0-9]{1,30})|([a-z]+)|([A-Z]+)|.", widened, text) for text in texts)
    return "|".join(dict.fromkeys(shapes))
