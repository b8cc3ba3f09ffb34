"""Finds the state that a module keeps between calls, so that no test leaks into the next."""

import enum
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import CellType, FunctionType, ModuleType
from typing import Any

from gen_tests import _native
from gen_tests.model import code
from gen_tests.model.code import (
    MONKEYPATCH,
    Code,
)
from gen_tests.model.reader import template
from gen_tests.sandboxed.analysis.project import Project
from gen_tests.sandboxed.observe.sources import Sources
from gen_tests.support.process_state import find_caches

MOST_HOLDERS = 400
DEEPEST = 5
WIDEST = 64
CONTAINERS = dict, list, set
IMMUTABLE_TYPE = 1 << 8  # CPython's flag. Such a class may have no dictionary of its own.


@dataclass(frozen=True)
class Attribute:
    """Where a written test can reach a piece of state. With no name, it cannot."""

    owner_source: Code
    name: str
    value: Any
    is_descriptor: bool = False

    @property
    def source(self) -> Code:
        return code.dotted(self.owner_source, self.name)

    def reset_line(self, initial: Code | None, is_copied: bool) -> Code:
        present, options = self.source, {}
        if self.is_descriptor:  # reading it through its class would run it
            present, options = (
                template("vars(_0)[_1]").fill(self.owner_source, self.name),
                {"raising": False},
            )
        value = initial or (template("copy_of").call(present) if is_copied else present)
        return MONKEYPATCH.dot("setattr").call(self.owner_source, self.name, value, **options)

    def refill_line(self, initial: Code | None) -> Code:
        """For a value that other names hold too, and would go on holding if it were replaced."""
        is_container = isinstance(self.value, CONTAINERS)
        holder = self.source if is_container else template("vars(_0)").fill(self.source)
        contents = initial if is_container and initial else template("copy_of").call(holder)
        return template("set_contents").call(holder, contents)


Change = tuple[Attribute, Code]  # as it is now, and the fixture statement that resets it


def _is_descriptor(owner: object, value: object) -> bool:
    kind = type(value)
    return isinstance(owner, type) and hasattr(kind, "__get__") and kind is not FunctionType


class ModuleState:
    def __init__(self, project: Project, sources: Sources) -> None:
        self._project, self._sources = project, sources
        self._holders: list[Any] = []
        self._changes: list[Callable[[], Iterable[Change]]] = []
        self._seen: set[int] = set()
        self._shared: set[int] = set()  # what can be changed, and was met more than once
        self.caches = {id(c): c for c in find_caches(project.package.__name__)}
        for module in project.close_modules():
            self._add_namespace(module, project.naming.of_module(module), vars(module), 0)
        self.guard = _native.StateGuard(self._holders)

    def changes(self) -> Iterator[Change]:
        """The state that the present test has changed."""
        for index in self.guard.changed():
            yield from self._changes[index]()

    def _hold(self, holder: Any, changes: Callable[[], Iterable[Change]]) -> None:
        self._holders.append(holder)
        self._changes.append(changes)

    def _add_namespace(self, owner: Any, source: Code, holder: Any, depth: int) -> None:
        initial = dict(vars(owner))

        def changes() -> Iterator[Change]:
            for name, value in initial.items():
                if vars(owner).get(name) is not value and not name.startswith("__"):
                    now = Attribute(
                        source, name, vars(owner).get(name), _is_descriptor(owner, value)
                    )
                    initial_value = self._sources.plain_literal(value, 60)
                    yield now, now.reset_line(initial_value, is_copied=False)

        self._hold(holder, changes)
        for name, value in initial.items():
            if not (name.startswith("__") and name.endswith("__")) or callable(value):
                self._visit(
                    value, Attribute(source, name, value, _is_descriptor(owner, value)), depth + 1
                )

    def _visit(self, value: Any, root: Attribute, depth: int) -> None:
        kind = type(value)
        if issubclass(kind, str | bytes | int | float | ModuleType | enum.Enum | enum.EnumMeta):
            return
        if id(value) in self._seen:
            if issubclass(kind, CONTAINERS) or self._is_own_object(value):
                self._shared.add(id(value))
            return
        if depth > DEEPEST or len(self._holders) >= MOST_HOLDERS:
            return
        self._seen.add(id(value))
        if issubclass(kind, type):
            is_own = self._project.owns(value) and not value.__flags__ & IMMUTABLE_TYPE
            if is_own and (source := self._project.naming.of(value)):
                self._add_namespace(value, source, value, depth)
        elif kind.__name__ == "_lru_cache_wrapper":
            self.caches[id(value)] = value
        elif kind in (staticmethod, classmethod):
            self._visit(value.__func__, root, depth)
        elif kind is FunctionType:
            self._visit_function(value, root, depth)
        elif issubclass(kind, dict | list | set | tuple | CellType):
            self._visit_container(value, root, depth)
        elif self._is_own_object(value):
            self._visit(value.__dict__, root, depth)

    def _is_own_object(self, value: Any) -> bool:
        return self._project.owns(type(value)) and isinstance(getattr(value, "__dict__", 0), dict)

    def _visit_function(self, function: FunctionType, root: Attribute, depth: int) -> None:
        if not self._project.owns(function):
            return
        source = root.source
        for name in ("__defaults__", "__kwdefaults__", "__dict__"):
            if value := getattr(function, name):
                reachable = name if root.value is function else ""
                self._visit(value, Attribute(source, reachable, value), depth)
        for cell in function.__closure__ or ():
            self._visit(cell, Attribute(source, "", None), depth + 1)

    def _visit_container(self, container: Any, root: Attribute, depth: int) -> None:
        if not isinstance(container, tuple):
            initial_value = self._sources.plain_literal(root.value, 60)

            def changes() -> Iterator[Change]:
                if not root.name:
                    return
                if id(root.value) in self._shared and not root.is_descriptor:
                    yield root, root.refill_line(initial_value)
                else:
                    yield root, root.reset_line(initial_value, is_copied=True)

            self._hold(container, changes)
        if isinstance(container, CellType):
            try:
                members = [container.cell_contents]
            except ValueError:
                members = []
        else:
            members = list(dict.values(container) if isinstance(container, dict) else container)
        for member in members if len(members) <= WIDEST else ():
            self._visit(member, root, depth + 1)
