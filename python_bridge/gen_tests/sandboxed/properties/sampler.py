"""Draws values of a domain, much more quickly than Hypothesis."""

import random
import re
from collections.abc import Sequence

from gen_tests.model import code
from gen_tests.model.code import (
    Code,
    Syntax,
    literal,
)
from gen_tests.model.domains import DATETIME, SEQUENCES, Domain, contains
from gen_tests.model.regexes import RegexSampler

# Characters that case mapping, splitting, parsing and normalising treat in their own ways.
AWKWARD = (
    "\0\t\n\r\x0b\x1c\x7f\x85\xa0\xad²½ßàİ\u0131ŉǅ\u0301ΐΣς٣"
    "\u1680ẞ\u2028\u212aⅧ\u3000中ﬁ\ufeff\U0001f600"
)


class Sampler:
    """Draws expressions without Hypothesis, and favours the edges."""

    def __init__(self, words: Sequence[str] = ()) -> None:
        """`words` are texts that the code under test looks for."""
        self._chance = random.Random(0)
        self._regexes = RegexSampler(self._chance)
        self._words = list(words) or ["a"]

    def draw(self, domain: Domain) -> Code:
        chance = self._chance
        match domain:
            case ["integers" | "floats" as kind, low, high]:
                return literal(self._number(kind == "floats", low, high))
            case ["text", alphabet, shortest]:
                return literal(self._text(alphabet, shortest))
            case ["regex", pattern]:
                samples = (str(self._regexes.sample(re.compile(pattern))) for _ in range(30))
                return literal(next((text for text in samples if contains(domain, text)), ""))
            case [name, element, shortest] if name in SEQUENCES:
                items = [self.draw(element) for _ in range(max(shortest, self._size()))]
                items += items[:1] * (chance.random() < 0.3)
                if name == "sets":
                    return Code(Syntax.SET, parts=items) if items else literal(set())
                return Code(Syntax.LIST if name == "lists" else Syntax.TUPLE, parts=items)
            case ["tuples", parts]:
                return Code(Syntax.TUPLE, parts=map(self.draw, parts))
            case ["one_of", parts]:
                return self.draw(chance.choice(parts))
            case ["dictionaries", parts]:
                return Code(Syntax.DICT, parts=map(self.draw, parts * self._size()))
            case ["record", fields]:
                return literal({key: self.draw(part) for key, part in fields.items()})
            case ["builds", Code() as source, parts, keywords]:
                drawn = {name: self.draw(part) for name, part in keywords.items()}
                return source.call(*map(self.draw, parts), **drawn)
            case ["array", shape, element]:
                fill = ["sampled", [self.draw(element)]] if chance.random() < 0.2 else element
                return code.module("numpy").dot("array").call(self._rows(shape, fill))
            case ["sampled", sources]:
                return literal(chance.choice(sources))
            case ["timedeltas", days]:
                seconds = self._number(False, -86_400 * days, 86_400 * days - 1)
                return DATETIME.dot("timedelta").call(0, seconds, self._number(False, 0, 999_999))
            case ["dates" | "datetimes" as kind]:
                limits = [(1, 9999), (1, 12), (1, 28), (0, 23), (0, 59), (0, 59), (0, 999_999)]
                parts = [
                    self._number(False, *pair) for pair in limits[: 3 if kind == "dates" else 7]
                ]
                return DATETIME.dot(kind[:-1]).call(*parts)
            case ["binary"]:
                return literal(chance.randbytes(self._size()))
        return literal(None if domain[0] == "none" else chance.random() < 0.5)

    def _rows(self, shape: Sequence[int], element: Domain) -> Code:
        if not shape:
            return self.draw(element)
        return Code(Syntax.LIST, parts=(self._rows(shape[1:], element) for _ in range(shape[0])))

    def _size(self) -> int:
        return self._chance.choice((0, 1, 1, 2, 2, 3, 4, 6, 11))

    def _number(self, is_float: bool, low: float | None, high: float | None) -> float:
        chance = self._chance
        start, end = -(2**70) if low is None else low, 2**70 if high is None else high
        scale = chance.choice((2, 10, 10, 100, 100, 10**4, 10**9, 2**70))
        middle = min(max(0, start), end)
        number: float = chance.randint(
            int(max(start, middle - scale)), int(min(end, middle + scale))
        )
        if is_float:
            number = chance.choice(
                (number, number, chance.uniform(0, number), number + 0.5, 5e-324, -1e-17)
            )
        number = min(max(chance.choice((start, end, middle, *[number] * 12)), start), end)
        return float(number) if is_float else number

    def _text(self, alphabet: str, shortest: int) -> str:
        chance = self._chance
        printable = [chr(code) for code in range(32, 127)]
        pools: list[Sequence[str]] = ["abc", "aB 1", "abcXYZ019", printable, printable]
        pools += [[*"aB ", chance.choice(self._words)], [*"aB ", chance.choice(AWKWARD)]]
        pool = alphabet or chance.choice([*pools, [*AWKWARD, *self._words]])
        return "".join(chance.choices(pool, k=max(shortest, self._size())))
