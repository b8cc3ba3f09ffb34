"""Reads a module's source, and puts other code in its place."""

import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from types import CodeType
from typing import Any


def forget_package(module: str) -> None:
    """A module that this process has loaded for itself must still be the user's."""
    top = module.partition(".")[0]
    for name in [name for name in sys.modules if name.partition(".")[0] == top]:
        del sys.modules[name]


def supply_code(sources: Mapping[str, Callable[[], CodeType]]) -> None:
    """From now on these files give this code, whatever name or link they are imported by."""
    by_path = {os.path.realpath(path): source for path, source in sources.items()}
    names = {os.path.basename(path) for path in (*sources, *by_path)}
    loader: Any = importlib.machinery.SourceFileLoader
    usual = loader.get_code

    def get_code(self: Any, name: str) -> Any:
        is_near = str(self.path).rpartition("/")[2] in names
        source = by_path.get(os.path.realpath(self.path)) if is_near else None
        return source() if source else usual(self, name)

    loader.get_code = get_code


def nested_code(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested_code(constant)


def identity(code: CodeType) -> tuple[object, ...]:
    return code.co_name, code.co_firstlineno, code.co_freevars
