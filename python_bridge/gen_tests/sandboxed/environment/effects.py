"""Facts about what a call did to its files and its mocks."""

import os
from collections.abc import Iterator
from typing import Any

from gen_tests._native import Fact, FactKind, Relation
from gen_tests.model import code
from gen_tests.model.code import (
    Code,
    literal,
)
from gen_tests.model.reader import template
from gen_tests.sandboxed.environment.stand_ins import Recorder
from gen_tests.sandboxed.observe.facts import Describer, equal, ranked, satisfies
from gen_tests.sandboxed.observe.sources import Sources

MOST_FILES = 8
LARGEST_FILE = 1 << 16
Files = dict[str, bytes | None]  # None for a folder


def read_files(folder: str, prefix: str = "") -> Files:
    found: Files = {}
    for entry in list(os.scandir(folder))[: 4 * MOST_FILES]:
        found[prefix + entry.name] = None
        if entry.is_dir(follow_symlinks=False):
            found |= read_files(entry.path, f"{prefix}{entry.name}/")
        elif entry.is_file():
            with open(entry.path, "rb") as file:
                found[prefix + entry.name] = file.read(LARGEST_FILE)
    return found


def file_facts(before: Files, after: Files, describer: Describer) -> Iterator[Fact]:
    for name in sorted(before | after)[:MOST_FILES]:
        path = template("Path").call(name)
        contents = after.get(name)
        if name not in after:
            yield satisfies(path, template("not _0.exists()"))
        elif contents is None:
            if name not in before and not any(other.startswith(f"{name}/") for other in after):
                yield satisfies(path, template("_0.is_dir()"))
        else:
            is_text = contents.isascii() and b"\r" not in contents
            subject = path.dot("read_text" if is_text else "read_bytes").call()
            kind = FactKind.EXTRA if before.get(name) == contents else FactKind.MAIN
            for fact in describer.describe(subject, contents.decode() if is_text else contents, 1):
                yield ranked(fact, kind)


def mock_facts(name: Code, mock: Any, describer: Describer, sources: Sources) -> Iterator[Fact]:
    """`mock` is the result of a set-up: a recorder, or the list of what was written to a file."""
    if isinstance(mock, list) and set(map(type, mock)) in ({str}, {bytes}):
        empty = mock[0][:0]
        yield from describer.describe(literal(empty).dot("join").call(name), empty.join(mock))
    if not isinstance(mock, Recorder):
        return
    if calls := mock.recorded_calls:
        args, kwargs = calls[-1]
        parts = [("", value) for value in args] + [*kwargs.items()]
        written = [(prefix, sources.expectation(value, 200)) for prefix, value in parts]
        if all(source for _, source in written):
            method = "assert_called_once_with" if len(calls) == 1 else "assert_called_with"
            check = code.hole(0).dot(method).call(*(code.keyword(*pair) for pair in written))
            yield Fact(FactKind.MAIN if parts else FactKind.EXTRA, name, Relation.PASSES, check)
        elif args:
            position = next(i for i, (_, source) in enumerate([*written, ("", "?")]) if source)
            position = position if position < len(args) else 0
            yield from describer.describe(
                code.dotted(name, "call_args.args").at(position), args[position]
            )
        yield equal(name.dot("call_count"), len(calls), FactKind.EXTRA)
    for attribute, child in list(vars(mock).items()):
        if isinstance(child, Recorder):
            yield from mock_facts(name.dot(attribute), child, describer, sources)
