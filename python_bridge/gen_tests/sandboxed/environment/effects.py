"""Facts about what a call did to its files and its mocks."""

import os
from collections.abc import Iterator
from typing import Any

from gen_tests.model.marks import marked, quoted
from gen_tests.sandboxed.environment.stand_ins import Recorder
from gen_tests.sandboxed.observe.facts import Describer, Fact, FactKind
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
        path = marked("<<pathlib:Path>>(") + f"{quoted(name)})"
        contents = after.get(name)
        if name not in after:
            yield Fact(FactKind.MAIN, path, f"not {path}.exists()")
        elif contents is None:
            if name not in before and not any(other.startswith(f"{name}/") for other in after):
                yield Fact(FactKind.MAIN, path, f"{path}.is_dir()")
        else:
            is_text = contents.isascii() and b"\r" not in contents
            subject = f"{path}.read_text()" if is_text else f"{path}.read_bytes()"
            kind = FactKind.EXTRA if before.get(name) == contents else FactKind.MAIN
            for fact in describer.describe(subject, contents.decode() if is_text else contents, 1):
                yield fact._replace(kind=kind)


def mock_facts(name: str, mock: Any, describer: Describer, sources: Sources) -> Iterator[Fact]:
    """`mock` is the result of a set-up: a recorder, or the list of what was written to a file."""
    if isinstance(mock, list) and set(map(type, mock)) in ({str}, {bytes}):
        empty = mock[0][:0]
        yield from describer.describe(
            f"{sources.expectation(empty)}.join({name})", empty.join(mock)
        )
    if not isinstance(mock, Recorder):
        return
    if calls := mock.recorded_calls:
        args, kwargs = calls[-1]
        parts = [("", value) for value in args] + [(f"{k}=", v) for k, v in kwargs.items()]
        written = [(prefix, sources.expectation(value, 200)) for prefix, value in parts]
        if all(source for _, source in written):
            method = "assert_called_once_with" if len(calls) == 1 else "assert_called_with"
            listed = ", ".join(f"{prefix}{source}" for prefix, source in written)
            yield Fact(FactKind.MAIN, name, f"{name}.{method}({listed})")
        elif args:
            position = next(i for i, (_, source) in enumerate([*written, ("", "?")]) if source)
            position = position if position < len(args) else 0
            yield from describer.describe(f"{name}.call_args.args[{position}]", args[position])
        yield Fact(FactKind.EXTRA, f"{name}.call_count", f"{name}.call_count == {len(calls)}")
    for attribute, child in list(vars(mock).items()):
        if isinstance(child, Recorder):
            yield from mock_facts(f"{name}.{attribute}", child, describer, sources)
        elif attribute == "return_value" and hasattr(child, "sendall"):
            yield from describer.describe(f"{name}.return_value.sent", child.sent)
