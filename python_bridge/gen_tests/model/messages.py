"""What our processes say to each other: lines of JSON that can carry code and records.

Tuples arrive as lists, keys as strings, and the members of an `IntEnum` as plain integers.
"""

import json
from os import write  # bound now, since a test may patch `os` while its events are sent
from typing import Any, TypeVar

from gen_tests._native import Code

CODE_TAG, RECORD_TAG = "$code", "$record"
Record = TypeVar("Record")
_RECORDS: dict[str, type] = {}


def _name_of(kind: type) -> str:
    return f"{kind.__module__.rpartition('.')[2]}.{kind.__name__}"


def sendable(kind: type[Record]) -> type[Record]:
    """Lets a dataclass travel. A child can have no other class built in the main process."""
    _RECORDS[_name_of(kind)] = kind
    return kind


def _as_data(value: object) -> dict[str, object]:
    if isinstance(value, Code):
        return {CODE_TAG: value.encode().hex()}
    if (name := _name_of(type(value))) not in _RECORDS:
        raise TypeError(f"{name} is not sendable")
    return {RECORD_TAG: name, **vars(value)}


def _from_data(data: dict[str, Any]) -> object:
    if RECORD_TAG in data:
        return _RECORDS[data.pop(RECORD_TAG)](**data)
    return Code.decode(bytes.fromhex(data[CODE_TAG])) if CODE_TAG in data else data


def dumps(message: object) -> str:
    return json.dumps(message, default=_as_data)


def loads(text: str | bytes) -> Any:
    return json.loads(text, object_hook=_from_data)


def write_line(descriptor: int, message: object) -> None:
    unsent = dumps(message).encode() + b"\n"
    while unsent:
        unsent = unsent[write(descriptor, unsent) :]


def read_lines(data: bytes) -> tuple[list[Any], bytes]:
    """The whole messages, and the start of one that is unfinished or was cut off by a crash."""
    *lines, rest = data.split(b"\n")
    return list(map(loads, lines)), rest
