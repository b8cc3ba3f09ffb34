"""Small questions about syntax trees that every kind of probe asks."""

import ast
from collections.abc import Iterable

Function = ast.FunctionDef | ast.AsyncFunctionDef


def first_line(node: Function) -> int:
    """The line that the function's code object reports."""
    return min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])


def does_nothing(node: ast.stmt) -> bool:
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_constant or isinstance(node, (ast.Global, ast.Nonlocal))


def names_in(nodes: Iterable[ast.AST]) -> set[str]:
    parts = [part for node in nodes for part in ast.walk(node)]
    return {p.id for p in parts if isinstance(p, ast.Name)} | {
        p.arg for p in parts if isinstance(p, ast.arg)
    }
