"""Imports the target, instrumented, even if this interpreter has loaded it already."""

import ast
import importlib
import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from types import CodeType, ModuleType
from typing import Any

from gen_tests.instrument.codes import install_probes
from gen_tests.instrument.exclusions import Exclusions
from gen_tests.instrument.statements import instrument


def read_source(path: str) -> str:
    with open(path, "rb") as file:
        return importlib.util.decode_source(file.read())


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


class InstrumentingLoader(importlib.machinery.SourceFileLoader):
    """Also acts as the finder of its one module."""

    def __init__(self, name: str, path: str, exclusions: Exclusions, boundaries: bool) -> None:
        super().__init__(name, path)
        tree = ast.parse(read_source(path), path)
        self.goals = instrument(tree, exclusions, boundaries)
        self._code = compile(tree, path, "exec", dont_inherit=True)

    def get_code(self, fullname: str) -> CodeType:
        return self._code

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name != self.name:
            return None
        return importlib.util.spec_from_file_location(name, self.path, loader=self)

    def load(self) -> ModuleType:
        install_probes()
        forget_package(self.name)
        sys.meta_path.insert(0, self)
        return importlib.import_module(self.name)
