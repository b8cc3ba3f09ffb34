"""Reads the source of a test as steps, and finds which of them check something."""

import ast
import re
from functools import cache
from typing import NamedTuple

from gen_tests.syntax.nodes import Function, names_in
from gen_tests.syntax.trees import definitions_in

CHECKS = re.compile(
    r"_*(assert|fail|check|verify|expect)|raises$|warns$|deprecated_call$", re.IGNORECASE
)
LOOPS = (ast.For, ast.AsyncFor, ast.While)


class Step(NamedTuple):
    line: int
    end: int
    check: int  # the line of the assertion that it is, precedes or feeds; or 0
    is_in_loop: bool


class Source(NamedTuple):
    line: int  # of its `def`
    steps_at: dict[int, list[Step]]  # by each line that they span
    asserts: bool


@cache
def source_of_test(file: str, first_line: int) -> Source | None:
    node = definitions_in(file).get(first_line)
    if node is None:
        return None
    steps_at: dict[int, list[Step]] = {}
    for step in _steps_of(node, file):
        for line in range(step.line, step.end + 1):
            steps_at.setdefault(line, []).append(step)
    return Source(node.lineno, steps_at, _asserts(node, file))


@cache
def _functions(file: str) -> dict[str, list[Function]]:
    functions: dict[str, list[Function]] = {}
    for node in definitions_in(file).values():
        functions.setdefault(node.name, []).append(node)
    return functions


@cache
def _asserts(node: ast.AST, file: str, depth: int = 0) -> bool:
    """Helpers in the same file are looked into. Others that get `self` are taken to assert."""
    for part in ast.walk(node):
        if isinstance(part, ast.Assert) or (
            isinstance(part, ast.Raise) and "Assert" in ast.dump(part)
        ):
            return True
        if not isinstance(part, ast.Call):
            continue
        name = getattr(part.func, "attr", getattr(part.func, "id", ""))
        is_own = isinstance(part.func, ast.Attribute) and ast.unparse(part.func.value) in (
            "self",
            "super()",
        )
        helpers = (
            _functions(file).get(name, []) if is_own or isinstance(part.func, ast.Name) else []
        )
        is_inherited = is_own and not helpers and name not in ("addCleanup", "subTest", "skipTest")
        hands_over = not helpers and any(getattr(a, "id", "") == "self" for a in part.args)
        if CHECKS.match(name) or is_inherited or hands_over:
            return True
        if depth < 3 and any(_asserts(helper, file, depth + 1) for helper in helpers):
            return True
    return False


def _steps_of(test: Function, file: str) -> list[Step]:
    flat: list[tuple[ast.stmt, bool, bool]] = []  # whether it asserts, and whether it is in a loop

    def visit(body: list[ast.stmt], is_expected: bool, is_in_loop: bool) -> None:
        for node in body:
            if not hasattr(node, "body"):
                repeats = any(isinstance(part, ast.comprehension) for part in ast.walk(node))
                flat.append((node, is_expected or _asserts(node, file), is_in_loop or repeats))
                continue
            expects = any(_asserts(item, file) for item in getattr(node, "items", ()))
            for clause in (node, *getattr(node, "handlers", ())):
                for name in ("body", "orelse", "finalbody"):
                    inner = getattr(clause, name, [])
                    visit(inner, is_expected or expects, is_in_loop or isinstance(node, LOOPS))

    def check_of(index: int) -> int:
        names = [part for part in ast.walk(flat[index][0]) if isinstance(part, ast.Name)]
        stored = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        for distance, (node, is_assertion, _) in enumerate(flat[index:]):
            if is_assertion and (distance < 2 or stored & names_in([node])):
                return node.lineno
        return 0

    visit(test.body, False, False)
    return [
        Step(node.lineno, node.end_lineno or 0, check_of(index), is_in_loop)
        for index, (node, _, is_in_loop) in enumerate(flat)
    ]
