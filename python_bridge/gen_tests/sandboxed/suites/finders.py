"""Import hooks that decide which copy of a package a suite gets."""

import importlib.machinery
import re
from pathlib import Path
from typing import Any

TEST_CODE = re.compile(r"tests?|conftest|test_\w+|\w+_test")


class PackageFinder:
    """Makes sure that the suite gets this copy of the package, whatever it puts on the path."""

    def __init__(self, top: str, roots: list[str]) -> None:
        self._top, self._roots = top, roots

    def find_spec(self, name: str, *_: Any) -> importlib.machinery.ModuleSpec | None:
        finder = importlib.machinery.PathFinder
        return finder.find_spec(name, self._roots) if name == self._top else None


class TestFinder:
    """Tests inside the package stay the same, whichever revision of it they run against."""

    def __init__(self, module: str, stands_for: Path) -> None:
        self._module = module
        self._root = stands_for.parents[module.count(".") + (stands_for.stem == "__init__")]

    def find_spec(self, name: str, *_: Any) -> importlib.machinery.ModuleSpec | None:
        top, *inner = parts = name.split(".")
        is_test = any(map(TEST_CODE.fullmatch, inner)) and name != self._module
        if not is_test or top != self._module.partition(".")[0]:
            return None
        folder = self._root.joinpath(*parts[:-1])
        return importlib.machinery.PathFinder.find_spec(name, [str(folder)])
