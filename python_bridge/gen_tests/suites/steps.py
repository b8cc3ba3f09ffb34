"""Reads the source of a test as steps, and finds which of them check something."""

import ast
import re
from dataclasses import dataclass
from functools import cache

from gen_tests.analysis.project import nodes_of
from gen_tests.instrument.goals import Function, first_line

CHECKS = re.compile(
    r"_*(assert|fail|check|verify|expect)|raises$|warns$|deprecated_call$", re.IGNORECASE
)
LOOPS = (ast.For, ast.AsyncFor, ast.While)


@dataclass(frozen=True)
class Step:
    line: int
    end: int
    is_checked: bool  # it asserts, or an assertion follows it or uses its result
    is_in_loop: bool


@cache
def _functions(file: str) -> dict[str, list[Function]]:
    functions: dict[str, list[Function]] = {}
    for node in nodes_of(file):
        if isinstance(node, Function):
            functions.setdefault(node.name, []).append(node)
    return functions


def find_test(file: str, line: int) -> Function | None:
    return next(
        (f for group in _functions(file).values() for f in group if first_line(f) == line), None
    )


def asserts(node: ast.AST, file: str, depth: int = 0) -> bool:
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
        if depth < 3 and any(asserts(helper, file, depth + 1) for helper in helpers):
            return True
    return False


def steps_of(test: Function, file: str) -> list[Step]:
    asserted = {
        getattr(name, "id", "")
        for statement in ast.walk(test)
        if isinstance(statement, ast.Assert | ast.Expr) and asserts(statement, file)
        for name in ast.walk(statement)
    }
    steps: list[Step] = []

    def visit(body: list[ast.stmt], is_expected: bool, is_in_loop: bool) -> None:
        for node, following in zip(body, [*body[1:], None], strict=False):
            if hasattr(node, "body"):
                expects = any(asserts(item, file) for item in getattr(node, "items", ()))
                for clause in (node, *getattr(node, "handlers", ())):
                    for name in ("body", "orelse", "finalbody"):
                        inner = getattr(clause, name, [])
                        visit(inner, is_expected or expects, is_in_loop or isinstance(node, LOOPS))
                continue
            stored = {
                n.id
                for n in ast.walk(node)
                if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
            }
            is_followed = isinstance(following, ast.Assert | ast.Expr) and asserts(following, file)
            is_checked = (
                is_expected or asserts(node, file) or is_followed or bool(stored & asserted)
            )
            repeats = any(isinstance(part, ast.comprehension) for part in ast.walk(node))
            steps.append(Step(node.lineno, node.end_lineno or 0, is_checked, is_in_loop or repeats))

    visit(test.body, False, False)
    return steps
