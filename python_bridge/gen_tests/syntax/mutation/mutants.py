"""Applies each mutation operator to each node that has a goal."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gen_tests.syntax.goals import Goals
from gen_tests.syntax.mutation import operators
from gen_tests.syntax.mutation.sites import Operator, Site
from gen_tests.syntax.mutation.watches import watch_for
from gen_tests.syntax.nodes import Function

OPERATORS: tuple[Operator, ...] = (
    operators.boundary_shift,
    operators.relational_operator_replacement,
    operators.arithmetic_operator_replacement,
    operators.logical_connector_replacement,
    operators.constant_replacement,
    operators.conditional_operator_insertion,
    operators.statement_deletion,
    operators.last_keyword_deletion,
)
NEVER_RUN = {"annotation", "returns", "type_params", "decorator_list", "pattern"}
LONGEST_DESCRIPTION = 60  # of each side of a change
NO_GOAL = -1


@dataclass(frozen=True)
class Mutant:
    goal: int
    classes: tuple[str, ...]  # around `function`
    function: Function  # the outermost one, which is what gets compiled
    site: Site
    operator: Operator
    replacement: ast.AST

    @property
    def line(self) -> int:
        return getattr(self.site.node, "lineno", 0)

    def watch(self) -> ast.AST | None:
        return watch_for(self.operator, self.site.node)

    def describe(self) -> str:
        before = ast.unparse(_shown(self.site.node))[:LONGEST_DESCRIPTION]
        after = ast.unparse(_shown(self.replacement))[:LONGEST_DESCRIPTION]
        return f"{before}  ->  {after}"

    def as_data(self) -> dict[str, Any]:
        return {
            "goal": self.goal,
            "line": self.line,
            "change": self.describe(),
            "has_watch": self.watch() is not None,
            "is_settled": False,
            "is_revision": False,
        }

    def diff(self, source: list[str]) -> str:
        node = _shown(self.site.node)
        lines = source[node.lineno - 1 : node.end_lineno]
        head = lines[0].encode()[: node.col_offset].decode()
        tail = lines[-1].encode()[node.end_col_offset :].decode()
        after = ast.unparse(_shown(self.replacement))
        return "\n".join([*(f"-{line}" for line in lines), f"+{head}{after}{tail}"])


def find_mutants(tree: ast.Module, goals: Goals) -> list[Mutant]:
    return [
        Mutant(goal, classes, function, site, operator, replacement)
        for classes, function in _outermost_functions(tree, ())
        for goal, site in _sites_in(function, goals, NO_GOAL)
        for operator in OPERATORS
        for replacement in operator(site)
    ]


def _outermost_functions(
    scope: ast.AST, classes: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], Function]]:
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, Function):
            yield classes, node
        elif isinstance(node, ast.ClassDef):
            yield from _outermost_functions(node, (*classes, node.name))
        elif not isinstance(node, ast.expr):
            yield from _outermost_functions(node, classes)


def _sites_in(parent: ast.AST, goals: Goals, goal: int) -> Iterator[tuple[int, Site]]:
    """Each with the goal of its statement."""
    for node in _running_children(parent):
        if isinstance(node, ast.stmt):
            own_goal = goals.of_statement.get((node.lineno, node.col_offset), NO_GOAL)
        else:
            own_goal = goal
        if own_goal != NO_GOAL and isinstance(node, ast.stmt | ast.expr):
            yield own_goal, Site(node, parent)
        yield from _sites_in(node, goals, own_goal)


def _running_children(node: ast.AST) -> Iterator[ast.AST]:
    for name, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and name not in NEVER_RUN:
                yield child


def _shown(node: ast.AST) -> Any:
    return node.test if isinstance(node, ast.If) else node
