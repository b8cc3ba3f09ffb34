"""An earlier revision of the module, swapped in like a mutant."""

import ast
import contextlib
import inspect
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

from gen_tests.syntax.differences import changed_names
from gen_tests.syntax.trees import read_source

PARTS = ("__code__", "__defaults__", "__kwdefaults__")
ABSENT = object()


def _functions_in(member: Any) -> list[FunctionType]:
    parts = [getattr(member, name, None) for name in ("__func__", "fget", "fset", "func")]
    with contextlib.suppress(Exception):
        found = [inspect.unwrap(part) for part in (member, *parts) if callable(part)]
        return list(dict.fromkeys(part for part in found if type(part) is FunctionType))
    return []


class Revision:
    """Old functions run in the new module, so objects keep their classes."""

    def __init__(self, module: ModuleType, path: str, old_path: str) -> None:
        source = read_source(old_path)
        old = ModuleType(module.__name__)
        vars(old).update(__package__=module.__package__, __file__=path)
        exec(compile(source, path, "exec", dont_inherit=True), vars(old))
        self._changed = changed_names(ast.parse(source), ast.parse(read_source(path)))
        self._edits = list(self._differences(old, module))
        self._undo: list[tuple[Any, str, Any]] = []

    def _differences(self, old: Any, new: Any) -> Iterator[tuple[Any, str, Any]]:
        for name, before in list(vars(old).items()):
            now = vars(new).get(name, ABSENT)
            is_here = getattr(before, "__module__", None) == getattr(
                old, "__module__", old.__name__
            )
            if isinstance(before, type) and isinstance(now, type):
                yield from self._differences(before, now) if is_here and before is not old else ()
            elif pairs := list(zip(_functions_in(before), _functions_in(now), strict=False)):
                for was, function in pairs:
                    if was.__code__.co_freevars == function.__code__.co_freevars:
                        yield from ((function, part, getattr(was, part)) for part in PARTS)
            elif name in self._changed or (now is ABSENT and not name.startswith("__")):
                yield new, name, before

    def switch(self, is_on: bool) -> None:
        while self._undo:
            owner, name, value = self._undo.pop()
            with contextlib.suppress(AttributeError, TypeError):
                delattr(owner, name) if value is ABSENT else setattr(owner, name, value)
        for owner, name, value in self._edits if is_on else ():
            present = getattr(owner, name) if name in PARTS else vars(owner).get(name, ABSENT)
            with contextlib.suppress(AttributeError, TypeError):
                setattr(owner, name, value)
                self._undo.append((owner, name, present))

    def renew(self) -> None:
        """Workers restore the module's state after each test, which undoes part of the switch."""
        if self._undo:
            self.switch(True)
