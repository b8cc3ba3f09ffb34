"""Takes calls that people wrote, in doctests, call sites and tests, as starting points."""

import ast
import contextlib
import doctest
from collections.abc import Iterable, Iterator
from typing import Any

from gen_tests.analysis.model import COLLECTIONS, Fit, Kind, Shape, ShapeKind, Value
from gen_tests.analysis.project import nodes_of, tree_of
from gen_tests.analysis.scripts import Script, has_references
from gen_tests.analysis.shapes import Shapes
from gen_tests.instrument.goals import Function

MOST_SEEDS = 400
MOST_CONSTANTS = 96


class Seeds:
    def __init__(self, shapes: Shapes, methods: dict[str, list[int]]) -> None:
        self._shapes, self._methods = shapes, methods
        self._project, self._builder = shapes.project, shapes.builder
        self._tests: list[list[Value]] = []

    def collect(self, foreign_classes: list[type]) -> list[list[Value]]:
        project = self._project
        package = {project.package.__name__: project.package}
        own = package | project.namespace_of(project.module)
        for node in nodes_of(project.path):
            if isinstance(node, ast.Module | ast.ClassDef | Function):
                self._read(_examples(ast.get_docstring(node) or ""), own)
        for kind in foreign_classes:
            if examples := list(_examples(kind.__doc__ or "")):
                self._read(examples, project.namespace_of(kind))
        for path in project.test_files:
            imports = [n for n in tree_of(path).body if isinstance(n, ast.Import | ast.ImportFrom)]
            for node in nodes_of(path):
                if isinstance(node, Function):
                    self._read([*imports, *_flatten(node.body)], {})
        for module in project.close_modules():
            script = Script(self._builder, self._methods, dict(vars(module)))
            for node in nodes_of(module.__file__):
                if isinstance(node, ast.Call):
                    self._learn(script.partial_call(node))
        return self._tests

    def _read(self, statements: Iterable[ast.stmt], namespace: dict[str, Any]) -> None:
        script = Script(self._builder, self._methods, dict(namespace))
        for statement in statements:
            for test in script.read(statement):
                if len(self._tests) < MOST_SEEDS and test not in self._tests:
                    self._tests.append(test)
                    self._learn(test[-1])

    def _learn(self, call: Value | None) -> None:
        """Offer a call's arguments to its parameters, also for tests that are made afresh."""
        if call is None or call[0] != Kind.CALL:
            return
        parameters = self._builder.callables[call[1]].parameters
        for parameter, argument in zip(parameters, call[2], strict=True):
            self._learn(argument)
            if argument[0] != Kind.OMITTED and not has_references(argument):
                self._offer(parameter.slot, argument)

    def _offer(self, index: int, value: Value) -> None:
        slot = self._builder.slots[index]
        if value in slot.constants or len(slot.constants) >= MOST_CONSTANTS:
            return
        slot.constants.append(value)
        kind, payload, _ = value
        made = (ShapeKind.RECIPE, payload) if kind == Kind.CALL else (ShapeKind[kind.name], -1)
        if not any(
            shape.fit == Fit.DECLARED
            or (shape.fit, shape.kind, shape.target) == (Fit.LIKELY, *made)
            for shape in slot.shapes
        ):
            parts = 2 if kind == Kind.DICT else int(kind in COLLECTIONS.values())
            children = [self._shapes.untyped_element() for _ in range(parts)]
            slot.shapes.append(Shape(made[0], Fit.LIKELY, 0.3, made[1], children=children))


def _examples(docstring: str) -> Iterator[ast.stmt]:
    with contextlib.suppress(ValueError):
        for example in (
            doctest.DocTestParser().get_examples(docstring) if ">>>" in docstring else ()
        ):
            with contextlib.suppress(SyntaxError):
                yield from ast.parse(example.source).body


def _flatten(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        yield from _flatten(statement.body) if isinstance(statement, ast.With) else [statement]
