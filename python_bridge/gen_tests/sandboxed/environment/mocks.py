"""Set-ups that put a mock in place of a name given to `--mock`."""

import ast
import importlib
import inspect
import sys
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from gen_tests.model import code
from gen_tests.model.catalog import Role
from gen_tests.model.code import (
    Code,
    Syntax,
)
from gen_tests.model.cpython import signature_of
from gen_tests.model.reader import template
from gen_tests.sandboxed.analysis.builder import Holes
from gen_tests.sandboxed.analysis.hints import Hints
from gen_tests.sandboxed.analysis.project import Project
from gen_tests.sandboxed.analysis.shapes import Shapes
from gen_tests.syntax.trees import nodes_of
from gen_tests.syntax.words import snake_case


class UnknownNameError(Exception):
    """A name given on the command line cannot be used."""


@dataclass
class Mocked:
    name: str
    owner: Any
    attribute: str
    setups: list[int]


def find_by_name(name: str, project: Project, flag: str) -> tuple[Any, str]:
    """The object that holds a dotted name, and the last part of that name."""
    *path, attribute = name.split(".")
    owner: Any = project.module
    for index, part in enumerate(path):
        module = ".".join(path[: index + 1])
        try:
            is_member = module not in sys.modules and hasattr(owner, part)
            owner = getattr(owner, part) if is_member else importlib.import_module(module)
        except Exception as error:
            raise UnknownNameError(f"{flag} {name}: cannot import {module} ({error})") from None
    if not callable(getattr(owner, attribute, None)):
        raise UnknownNameError(f"{flag} {name}: there is no such function or class")
    return owner, attribute


class Mocks:
    def __init__(self, shapes: Shapes) -> None:
        self._shapes, self._builder, self._project = shapes, shapes.builder, shapes.project
        shapes.project.namespace_of(shapes.project.module)  # loads what its functions import
        modules = shapes.project.close_modules()
        calls = [n for m in modules for n in nodes_of(m.__file__) if isinstance(n, ast.Call)]
        self._called = {getattr(c.func, "attr", getattr(c.func, "id", "")) for c in calls}

    def named(self, name: str) -> Mocked:
        mocked = self._find(name, "--mock")
        original = getattr(mocked.owner, mocked.attribute)
        setting = code.keyword("return_value", code.hole(0))
        holes = [("returned", self._result_slot(original))]
        if isinstance(original, type):
            used = sorted(word for word in self._called if not word.startswith("_"))
            methods = [word for word in used if inspect.isroutine(getattr(original, word, None))]
            holes = [(method, self._result_slot(getattr(original, method))) for method in methods]
            answers = {
                f"return_value.{m}.return_value": code.hole(i) for i, m in enumerate(methods)
            }
            setting = Code(Syntax.STARRED, "**", [answers])
        self._add_setup(mocked, setting, holes, raises=False)
        return mocked

    def _find(self, name: str, flag: str) -> Mocked:
        """After `from x import y`, it is the importer's name that has to be patched."""
        owner, attribute = find_by_name(name, self._project, flag)
        for alias, value in vars(self._project.module).items():
            if value is getattr(owner, attribute):
                return Mocked(name, self._project.module, alias, [])
        return Mocked(name, owner, attribute, [])

    def _result_slot(self, function: Any) -> int:
        signature = None if isinstance(function, type) else signature_of(function)
        hint = signature.return_annotation if signature else Any
        hint = Any if hint is inspect.Signature.empty else hint
        return Hints(self._shapes, self._project.namespace_of(function), None).slot_of(hint, 0)

    def _add_setup(self, mocked: Mocked, setting: Code, holes: Holes, raises: bool) -> None:
        naming, owner = self._project.naming, mocked.owner
        source = naming.of_module(owner) if isinstance(owner, ModuleType) else naming.of(owner)
        call = template("replace").call(source, mocked.attribute, setting)
        words = snake_case(mocked.attribute)
        quality = "failing" if raises else "mocked"
        details = {"name": mocked.name, "words": f"{quality}_{words}", "variable": f"mock_{words}"}
        mocked.setups.append(self._builder.template(call, holes, Role.SETUP, **details))
