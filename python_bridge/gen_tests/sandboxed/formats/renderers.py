"""From trees of plain data to the texts of their formats. Tests hold only the results."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree import ElementTree

ATTRIBUTE, TEXT = "@", "#text"  # the keys of an element's dictionary that are not tags
BARE_KEY = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)
BARE_SCALAR = re.compile(r"[A-Za-z][\w./-]*( [\w./-]+)*", re.ASCII)
YAML_WORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}


def plain(value: Any) -> str:
    """As a format with no types spells it."""
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def xml_text(tag: str, content: Any) -> str:
    return ElementTree.tostring(_element(tag, content), "unicode")


def _element(tag: str, content: Any) -> ElementTree.Element:
    element = ElementTree.Element(tag)
    for key, entry in content.items() if isinstance(content, dict) else [(TEXT, content)]:
        if key == TEXT:
            element.text = plain(entry)
        elif key.startswith(ATTRIBUTE):
            element.set(key[1:], plain(entry))
        else:
            items = entry if isinstance(entry, list) else [entry]
            element.extend([_element(key, item) for item in items])
    return element


def csv_text(rows: Sequence[Sequence[Any]], delimiter: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows(map(plain, row) for row in rows)
    return text.getvalue()


def csv_with_header(records: list[dict[str, Any]], header: list[str], delimiter: str) -> str:
    return csv_text([header, *([record[name] for name in header] for record in records)], delimiter)


def ini_text(sections: dict[str, dict[str, Any]]) -> str:
    return "\n".join(
        f"[{name}]\n" + "".join(f"{key} = {plain(value)}\n" for key, value in options.items())
        for name, options in sections.items()
    )


def yaml_text(data: Any) -> str:
    return "".join(f"{line}\n" for line in _yaml_lines(data))


def _yaml_lines(data: Any) -> Iterator[str]:
    if isinstance(data, dict) and data:
        for key, value in data.items():
            head, lines = next(_yaml_lines(key)), _yaml_lines(value)
            if isinstance(value, dict | list) and value:
                yield f"{head}:"
                yield from (f"  {line}" for line in lines)
            else:
                yield f"{head}: {next(lines)}"
    elif isinstance(data, list) and data:
        for item in data:
            yield from (f"{' ' if n else '-'} {line}" for n, line in enumerate(_yaml_lines(item)))
    elif isinstance(data, str) and BARE_SCALAR.fullmatch(data) and data.lower() not in YAML_WORDS:
        yield data
    else:
        yield json.dumps(data)


def toml_text(data: dict[str, Any]) -> str:
    return "\n".join(filter(None, _toml_tables(data, "", "")))


def _toml_tables(table: dict[str, Any], path: str, header: str) -> Iterator[str]:
    nested = {key: value for key, value in table.items() if _holds_tables(value)}
    lines = [f"{_toml_pair(key, value)}\n" for key, value in table.items() if key not in nested]
    is_implied = nested and not lines and not header.startswith("[[")
    yield "" if is_implied else header + "".join(lines)
    for key, value in nested.items():
        name = f"{path}.{_toml_key(key)}".lstrip(".")
        if isinstance(value, dict):
            yield from _toml_tables(value, name, f"[{name}]\n")
        else:
            for item in value:
                yield from _toml_tables(item, name, f"[[{name}]]\n")


def _holds_tables(value: Any) -> bool:
    items = value if isinstance(value, list) and value else [value]
    return all(isinstance(item, dict) for item in items)


def _toml_key(key: str) -> str:
    return key if BARE_KEY.fullmatch(key) else json.dumps(key)


def _toml_pair(key: str, value: Any) -> str:
    return f"{_toml_key(key)} = {_toml_value(value)}"


def _toml_value(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(_toml_pair(*pair) for pair in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml_value, value)) + "]"
    return repr(value) if isinstance(value, float) else json.dumps(value)
