"""Draws texts that match a regular expression."""

import functools
import random
import re
import string
from typing import Any

from gen_tests.model.cpython import PARSER

ALPHABET = "abcxyzABC0123456789 -_.,:/+=\n"


CATEGORIES = {
    "DIGIT": string.digits,
    "SPACE": " \n\t",
    "WORD": string.ascii_letters + "0123456789_",
}


LONGEST_SAMPLE = 200


class RegexSampler:
    """Walks the parse tree. Look-arounds are ignored, so not every sample matches."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._trees: dict[re.Pattern[Any], Any] = {}
        self._groups: dict[int, str] = {}
        self._optional_rate = 0.5

    def sample(self, pattern: re.Pattern[Any]) -> str | bytes:
        if pattern not in self._trees:
            self._trees[pattern] = PARSER.parse(pattern.pattern, pattern.flags)
        self._groups = {}
        self._optional_rate = self._chance.choice((0.15, 0.5, 0.5, 0.85))
        text = self._sequence(self._trees[pattern])[:LONGEST_SAMPLE]
        return text if isinstance(pattern.pattern, str) else text.encode("latin-1", "ignore")

    def _sequence(self, items: Any) -> str:
        return "".join([self._item(code.name, argument) for code, argument in items])

    def _item(self, code: str, argument: Any) -> str:
        chance = self._chance
        if code == "LITERAL":
            return chr(argument)
        if code in ("ANY", "NOT_LITERAL"):
            return chance.choice([c for c in "aab1 " if ord(c) != argument])
        if code == "IN":
            return self._member(argument)
        if code == "BRANCH":
            return self._sequence(chance.choice(argument[1]))
        if code == "SUBPATTERN":
            self._groups[argument[0]] = self._sequence(argument[3])
            return self._groups[argument[0]]
        if code.endswith("_REPEAT"):
            low, high, body = argument
            count = min(low, LONGEST_SAMPLE)
            while count < high and chance.random() < (0.3 if count else self._optional_rate):
                count += 1
            return "".join([self._sequence(body) for _ in range(count)])
        if code == "GROUPREF":
            return self._groups.get(argument, "")
        if code == "GROUPREF_EXISTS":
            return self._sequence(argument[1 if argument[0] in self._groups else 2] or ())
        return self._sequence(argument) if code == "ATOMIC_GROUP" else ""

    def _member(self, items: Any) -> str:
        if items[0][0].name == "NEGATE":
            allowed = _among(ALPHABET, tuple(items[1:]), False)
            return self._chance.choice(allowed[: self._chance.choice((3, 99))] or ["é"])
        code, argument = item = self._chance.choice(items)
        if code.name == "LITERAL":
            return chr(argument)
        if code.name == "RANGE":
            low, high = argument
            return chr(self._chance.randint(low, min(high, low + self._chance.choice((2, 25)))))
        allowed = _among("1203a4b56789A \n-", (item,), True)
        return self._chance.choice(allowed[: self._chance.choice((1, 3, 99))] or ["a"])


@functools.lru_cache(1024)
def _among(alphabet: str, items: tuple[Any, ...], are_held: bool) -> list[str]:
    return [c for c in alphabet if any(_holds(item, c) for item in items) == are_held]


def _holds(item: Any, character: str) -> bool:
    code, argument = item
    if code.name == "LITERAL":
        return bool(ord(character) == argument)
    if code.name == "RANGE":
        return bool(argument[0] <= ord(character) <= argument[1])
    name = argument.name
    return (character in CATEGORIES.get(name.rpartition("_")[2], "")) != ("_NOT_" in name)
