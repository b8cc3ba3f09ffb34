"""Sets of values. Each gives a Hypothesis strategy, a quick sampler and a test of membership.

A domain is plain data, so it can travel between processes: its kind, then that kind's details.
"""

import datetime
import random
import re
from collections.abc import Sequence
from typing import Any

from gen_tests.model.marks import marked, quoted
from gen_tests.model.regexes import RegexSampler

Domain = Sequence[Any]
ST = marked("<<hypothesis:strategies>>")
DATETIME = marked("<<datetime:>>")
PLAIN = {"none": type(None), "booleans": bool, "binary": bytes, "dates": datetime.date}
SEQUENCES = {"lists": list, "sets": set, "variable_tuples": tuple}
# Characters that case mapping, splitting, parsing and normalising treat in their own ways.
AWKWARD = (
    "\0\t\n\r\x0b\x1c\x7f\x85\xa0\xad²½ßàİ\u0131ŉǅ\u0301ΐΣς٣"
    "\u1680ẞ\u2028\u212aⅧ\u3000中ﬁ\ufeff\U0001f600"
)


def _call(name: str, *arguments: str, **keywords: Any) -> str:
    named = [f"{key}={value}" for key, value in keywords.items() if value is not None]
    return f"{ST}.{name}({', '.join([*arguments, *named])})"


def _tuple(items: Sequence[str]) -> str:
    return f"({', '.join(items)}{',' * (len(items) == 1)})"


def strategy(domain: Domain) -> str:
    """Marked source."""
    match domain:
        case ["integers" | "floats" as kind, low, high] if None not in (low, high):
            return _call(kind, repr(low), repr(high))
        case ["integers" | "floats" as kind, low, high]:
            finite = {"allow_nan": False, "allow_infinity": False} if kind == "floats" else {}
            return _call(kind, min_value=low, max_value=high, **finite)
        case ["text", alphabet, shortest]:
            return _call("text", *[quoted(alphabet)] * bool(alphabet), min_size=shortest or None)
        case ["regex", pattern]:
            return _call("from_regex", quoted(pattern), fullmatch=True)
        case ["variable_tuples", element, shortest]:
            return strategy(["lists", element, shortest]) + ".map(tuple)"
        case ["lists" | "sets" as kind, element, shortest]:
            return _call(kind, strategy(element), min_size=shortest or None)
        case ["tuples" | "one_of" | "dictionaries" as kind, parts]:
            return _call(kind, *map(strategy, parts))
        case ["record", fields]:
            items = ", ".join(f"{quoted(key)}: {strategy(part)}" for key, part in fields.items())
            return _call("fixed_dictionaries", f"{{{items}}}")
        case ["builds", source, parts, named]:
            keywords = [f"{name}={strategy(part)}" for name, part in named.items()]
            return _call("builds", source, *map(strategy, parts), *keywords)
        case ["array", shape, element]:
            kind = "float" if element[0] == "floats" else "int"
            arguments = f"{kind}, {tuple(shape)}, elements={strategy(element)}"
            return marked("<<hypothesis.extra.numpy:arrays>>") + f"({arguments})"
        case ["sampled", [only]]:
            return _call("just", only)
        case ["sampled", sources]:
            return _call("sampled_from", f"[{', '.join(sources)}]")
        case ["timedeltas", days]:
            return _call("timedeltas", *(f"{DATETIME}.timedelta(days={n})" for n in (-days, days)))
    return _call(domain[0])


def contains(domain: Domain, value: Any) -> bool:
    """How an object was built, and which source a sample has, cannot be told; those pass."""
    kind = type(value)
    match domain:
        case ["integers" | "floats" as name, low, high]:
            is_finite = kind is (int if name == "integers" else float) and value - value == 0
            return is_finite and (low is None or low <= value) and (high is None or value <= high)
        case ["text", alphabet, shortest]:
            return kind is str and len(value) >= shortest and set(value) <= set(alphabet or value)
        case ["regex", pattern]:
            return kind is str and re.fullmatch(pattern, value) is not None
        case [name, element, shortest] if name in SEQUENCES:
            is_sized = kind is SEQUENCES[name] and len(value) >= shortest
            return is_sized and all(contains(element, item) for item in value)
        case ["tuples", parts]:
            return kind is tuple and len(value) == len(parts) and all(map(contains, parts, value))
        case ["one_of", parts]:
            return any(contains(part, value) for part in parts)
        case ["dictionaries", parts]:
            return kind is dict and all(contains(["tuples", parts], item) for item in value.items())
        case ["record", fields]:
            has_keys = kind is dict and value.keys() == fields.keys()
            return has_keys and all(contains(part, value[key]) for key, part in fields.items())
        case ["array", shape, element]:
            has_shape = list(getattr(value, "shape", [None])) == list(shape)
            return has_shape and all(contains(element, item) for item in value.ravel().tolist())
        case ["timedeltas", days]:
            return kind is datetime.timedelta and abs(value.days) < days
    return kind is PLAIN.get(domain[0], datetime.datetime) or domain[0] in ("builds", "sampled")


def is_open(domain: Domain) -> bool:
    """False if it holds only a few values."""
    match domain:
        case ["builds", _, parts, named]:
            return any(map(is_open, [*parts, *named.values()]))
        case ["tuples" | "one_of", parts]:
            return any(map(is_open, parts))
    return domain[0] not in ("sampled", "none", "booleans")


def is_decidable(domain: Domain) -> bool:
    """True if `contains` is exact for it."""
    return not re.search(r"\['(builds|sampled)',", repr(domain))


class Sampler:
    """Draws marked source without Hypothesis, and favours the edges."""

    def __init__(self, words: Sequence[str] = ()) -> None:
        """`words` are texts that the code under test looks for."""
        self._chance = random.Random(0)
        self._regexes = RegexSampler(self._chance)
        self._words = list(words) or ["a"]

    def draw(self, domain: Domain) -> str:
        chance = self._chance
        match domain:
            case ["integers" | "floats" as kind, low, high]:
                return repr(self._number(kind == "floats", low, high))
            case ["text", alphabet, shortest]:
                return quoted(self._text(alphabet, shortest))
            case ["regex", pattern]:
                samples = (str(self._regexes.sample(re.compile(pattern))) for _ in range(30))
                return quoted(next((text for text in samples if contains(domain, text)), ""))
            case [name, element, shortest] if name in SEQUENCES:
                items = [self.draw(element) for _ in range(max(shortest, self._size()))]
                items += items[:1] * (chance.random() < 0.3)
                if name == "sets":
                    return f"{{{', '.join(items)}}}" if items else "set()"
                return f"[{', '.join(items)}]" if name == "lists" else _tuple(items)
            case ["tuples", parts]:
                return _tuple(list(map(self.draw, parts)))
            case ["one_of", parts]:
                return self.draw(chance.choice(parts))
            case ["dictionaries", parts]:
                pairs = (": ".join(map(self.draw, parts)) for _ in range(self._size()))
                return f"{{{', '.join(pairs)}}}"
            case ["record", fields]:
                return f"{{{', '.join(f'{quoted(k)}: {self.draw(d)}' for k, d in fields.items())}}}"
            case ["builds", source, parts, named]:
                keywords = [f"{name}={self.draw(part)}" for name, part in named.items()]
                return f"{source}({', '.join([*map(self.draw, parts), *keywords])})"
            case ["array", shape, element]:
                fill = ["sampled", [self.draw(element)]] if chance.random() < 0.2 else element
                return marked("<<numpy:>>.array(") + self._rows(shape, fill) + ")"
            case ["sampled", sources]:
                return str(chance.choice(sources))
            case ["timedeltas", days]:
                seconds = self._number(False, -86_400 * days, 86_400 * days - 1)
                return f"{DATETIME}.timedelta(0, {seconds}, {self._number(False, 0, 999_999)})"
            case ["dates" | "datetimes" as kind]:
                limits = [(1, 9999), (1, 12), (1, 28), (0, 23), (0, 59), (0, 59), (0, 999_999)]
                parts = [
                    self._number(False, *pair) for pair in limits[: 3 if kind == "dates" else 7]
                ]
                return f"{DATETIME}.{kind[:-1]}{tuple(parts)}"
            case ["binary"]:
                return repr(chance.randbytes(self._size()))
        return "None" if domain[0] == "none" else str(chance.random() < 0.5)

    def _rows(self, shape: Sequence[int], element: Domain) -> str:
        if not shape:
            return self.draw(element)
        return f"[{', '.join(self._rows(shape[1:], element) for _ in range(shape[0]))}]"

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
