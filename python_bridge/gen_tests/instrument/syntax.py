"""Small questions about syntax trees that every kind of probe asks."""

import ast

Function = ast.FunctionDef | ast.AsyncFunctionDef


def first_line(node: Function) -> int:
    """The line that the function's code object reports."""
    return min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])


def does_nothing(node: ast.stmt) -> bool:
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_constant or isinstance(node, (ast.Global, ast.Nonlocal))
