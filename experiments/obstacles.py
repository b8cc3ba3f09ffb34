"""A subject for `measure.py`. Each function has a branch that one technique is there to reach."""

import re
import uuid
import zlib

PASSWORD = "open sesame"
KNOWN_ROUTE = 2366443850


def by_type_hint(thing: uuid.UUID) -> str:
    if zlib.crc32(type(thing).__name__.encode()) == zlib.crc32(uuid.UUID.__name__.encode()):
        return "hinted"
    return "other"  # pragma: no cover


def by_seed(route: list[int]) -> str:
    """
    >>> by_seed([71, 12, 93, 40, 55])
    'known'
    """
    if zlib.crc32(repr(route).encode()) == KNOWN_ROUTE:
        return "known"
    return "other"


def by_constant(word: str) -> str:
    if zlib.crc32(word.encode()) == zlib.crc32(PASSWORD.encode()):
        return "open"
    return "closed"


def by_operand(word: str) -> str:
    if word == f"{7**40:x}" * 3:
        return "computed"
    return "other"


def by_pattern(code: str) -> str:
    if re.fullmatch(r"[A-Z]{3}-\d{4}/(in|out)", code):
        return "valid"
    return "invalid"


def by_local_search(a: int, b: int, c: int, d: int, e: int, f: int) -> str:
    gaps = (a - 73**5, b + 91**4, c - 57**5, d + 83**5, e - 67**4, f + 59**5)
    if sum(map(abs, gaps)) == 0:
        return "solved"
    return "other"


def _by_private_call(n: int) -> int:
    return n + 1
