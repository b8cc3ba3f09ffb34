"""Describes a value through assertions: whole if it is small, else by a few telling parts."""

import dis
import functools
import inspect
import io
import sys
from collections.abc import Collection, Iterator, Mapping
from enum import IntEnum
from pathlib import PurePath
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any, NamedTuple

from gen_tests.model.marks import marked, quoted
from gen_tests.sandboxed.analysis.project import Project, code_of
from gen_tests.sandboxed.environment.machine import signature_of
from gen_tests.sandboxed.observe.sources import Sources
from gen_tests.sandboxed.observe.tolerances import rounded_array

DEEPEST = 2
MOST_ITEMS = 3
MOST_FIELDS = 24
LARGEST_ARRAY = 36
SCALARS = (type(None), bool, int, float, str, bytes)
NUMPY = marked("<<numpy:>>")


class FactKind(IntEnum):
    MAIN = 0
    EXTRA = 1
    CONTEXT = 2
    EFFECT = 3


class Fact(NamedTuple):
    kind: FactKind
    subject: str
    text: str
    fallback: str = ""


class Layout(NamedTuple):
    """What can be read from the instances of one class without changing them."""

    is_own: bool
    views: list[tuple[Any, str]]
    readable: list[str]


def equal(subject: str, source: str, kind: FactKind = FactKind.MAIN, fallback: str = "") -> Fact:
    sign = "is" if source in ("None", "True", "False") else "=="
    return Fact(kind, subject, f"{subject} {sign} {source}", fallback)


class Describer:
    def __init__(self, project: Project, sources: Sources) -> None:
        self._project, self._sources = project, sources
        self._layouts: dict[type, Layout] = {}
        self.folder = "\0"  # where the test runs

    def describe(self, subject: str, value: Any, depth: int = 0) -> Iterator[Fact]:
        kind = type(value)
        numpy = sys.modules.get("numpy")
        if numpy and kind is numpy.bool_:
            yield equal(f"bool({subject})", str(bool(value)))
        elif (kind is str or issubclass(kind, PurePath)) and str(value).startswith(self.folder):
            yield self._scratch_path(subject, value)
        elif kind is bytes and (signature := signature_of(value)):
            text = f"{subject}.startswith({self._sources.expectation(signature)})"
            yield Fact(FactKind.MAIN, subject, text)
        elif (source := self._sources.expectation(value)) is not None:
            is_dull = isinstance(value, type) or (kind in SCALARS and not value)
            rank = FactKind.EXTRA if depth and is_dull else FactKind.MAIN
            yield equal(subject, source, rank, self._fallback(subject, value))
        elif numpy and hasattr(kind, "__array__") and not hasattr(kind, "columns"):
            yield from self._array(subject, numpy.asarray(value), numpy)
        elif kind in (str, bytes, list, tuple, dict, set, frozenset):
            yield from self._large(subject, value, depth)
        elif kind in (FunctionType, MethodType, functools.partial):
            if depth == 0:
                yield Fact(FactKind.EXTRA, subject, f"callable({subject})")
        elif kind in (io.StringIO, io.BytesIO):
            if not value.closed:
                yield from self.describe(f"{subject}.getvalue()", value.getvalue(), depth + 1)
        elif depth <= DEEPEST and kind is not ModuleType:
            yield from self._object(subject, value, depth)

    def _type_check(self, subject: str, value: Any) -> str:
        name = self._project.naming.of_nearest(type(value))
        return f"{subject} is not None" if name == "object" else f"isinstance({subject}, {name})"

    def _scratch_path(self, subject: str, value: Any) -> Fact:
        rest = str(value).removeprefix(self.folder).lstrip("/")
        path = marked("<<!tmp_path>>") + (f" / {quoted(rest)}" if rest else "")
        return equal(subject, f"str({path})" if isinstance(value, str) else path)

    def _fallback(self, subject: str, value: Any) -> str:
        """What to assert if the order of the items proves unstable."""
        if type(value) in (list, tuple) and value[1:] and all(type(v) is str for v in value):
            return f"sorted({subject}) == {self._sources.expectation(sorted(value))}"
        return ""

    def _array(self, subject: str, array: Any, numpy: Any) -> Iterator[Fact]:
        is_numeric = array.dtype.kind in "biuf" and array.size > 0
        if is_numeric and array.size <= LARGEST_ARRAY:
            check, tolerance = "assert_array_equal", ""
            if array.dtype.kind == "f":
                array, tolerance = rounded_array(array, numpy)
                check = "assert_allclose"
            if rows := self._sources.plain_literal(array.tolist(), 1000):
                text = f"{NUMPY}.testing.{check}({subject}, {rows}{tolerance})"
                yield Fact(FactKind.MAIN, subject, text)
                return
        yield equal(f"{NUMPY}.shape({subject})", str(array.shape))
        if is_numeric:
            total = self._sources.expectation(float(numpy.abs(array).sum()))
            yield equal(f"{NUMPY}.abs({subject}).sum()", str(total))

    def _large(self, subject: str, value: Any, depth: int) -> Iterator[Fact]:
        yield equal(f"len({subject})", str(len(value)))
        if isinstance(value, set | frozenset) or depth > DEEPEST:
            return
        if isinstance(value, dict):
            for key in list(value)[: 2 * MOST_ITEMS]:
                if source := self._sources.plain_literal(key, 40):
                    yield from self.describe(f"{subject}[{source}]", value[key], depth + 1)
            return
        count = 40 if isinstance(value, str | bytes) else MOST_ITEMS
        head, tail = map(self._sources.expectation, (value[:count], value[-count:]))
        if head and tail and len(value) > count:
            yield equal(f"{subject}[:{count}]", head)
            yield equal(f"{subject}[-{count}:]", tail)
        elif not isinstance(value, str | bytes):
            for index, item in enumerate(value[:MOST_ITEMS]):
                yield from self.describe(f"{subject}[{index}]", item, depth + 1)

    def _object(self, subject: str, value: Any, depth: int) -> Iterator[Fact]:
        is_own, views, readable = self._layout(type(value))
        for view, text in views:
            try:
                seen = view(value)
            except Exception:
                continue
            yield from self.describe(text.format(subject), seen, depth + 1)
        if depth == 0 or (is_own and depth < DEEPEST + (not views)):
            own = [name for name in getattr(value, "__dict__", ()) if _is_public(name)]
            for name in list(dict.fromkeys(own + readable))[:MOST_FIELDS]:
                try:
                    field = getattr(value, name)
                except Exception:
                    continue
                if field is not value:
                    yield from self.describe(f"{subject}.{name}", field, depth + 1)
        if depth == 0:
            yield Fact(FactKind.EXTRA, f"type({subject})", self._type_check(subject, value))

    def _layout(self, kind: type) -> Layout:
        if kind not in self._layouts:
            members = {n: inspect.getattr_static(kind, n, None) for n in dir(kind) if _is_public(n)}
            readable = [
                name
                for name, member in members.items()
                if isinstance(member, MemberDescriptorType)
                or (isinstance(member, property) and _only_reads(member.fget, kind, 0))
            ]
            is_own = self._project.owns(kind)
            self._layouts[kind] = Layout(is_own, list(_views(kind, is_own)), readable)
        return self._layouts[kind]


def _views(kind: type, is_own: bool) -> Iterator[tuple[Any, str]]:
    if hasattr(kind, "columns") and hasattr(kind, "to_dict"):
        yield (lambda frame: frame.to_dict("list")), '{}.to_dict("list")'
    elif issubclass(kind, Mapping):
        # Looking items up may reorder or expire them, so only the keys are read.
        yield (list, "list({})") if is_own else (dict, "dict({})")
    elif issubclass(kind, Collection) and not issubclass(kind, Iterator) and is_own:
        yield list, "list({})"
    elif issubclass(kind, BaseException) or (is_own and code_of(kind.__str__)):
        yield str, "str({})"
    elif code_of(kind.__repr__):
        yield repr, "repr({})"


def _is_public(name: object) -> bool:
    return isinstance(name, str) and name.isidentifier() and not name.startswith("_")


def _only_reads(getter: Any, kind: type, depth: int) -> bool:
    """Fluent interfaces have properties that change the object, and deprecated ones warn."""
    code = code_of(getter)
    if code is None or depth > 3:
        return depth > 0
    stores = [i.argval for i in dis.get_instructions(code) if i.opname == "STORE_ATTR"]
    if any(map(_is_public, stores)) or "warn" in code.co_names or hasattr(getter, "__wrapped__"):
        return False
    others = [inspect.getattr_static(kind, name, None) for name in code.co_names]
    getters = [o.fget for o in others if isinstance(o, property) and o.fget is not getter]
    return all(_only_reads(other, kind, depth + 1) for other in getters)
