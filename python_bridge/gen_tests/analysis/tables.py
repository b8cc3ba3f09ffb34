"""Reads `parametrize` decorators."""

import ast


def table_of(function: ast.AST) -> tuple[list[str], list[ast.expr]]:
    """The column names and the rows of its `parametrize`, if it has a literal one."""
    for decorator in getattr(function, "decorator_list", ()):
        match decorator:
            case ast.Call(
                ast.Attribute(attr="parametrize"), [names, ast.List(rows) | ast.Tuple(rows)]
            ):
                texts = [str(n.value) for n in ast.walk(names) if isinstance(n, ast.Constant)]
                return " ".join(texts).replace(",", " ").split(), rows
    return [], []


def cells_of(columns: list[str], row: ast.expr) -> dict[str, ast.expr]:
    if isinstance(row, ast.Call) and ast.unparse(row.func).endswith("param"):
        return dict(zip(columns, row.args, strict=False))
    return dict(zip(columns, getattr(row, "elts", []) if columns[1:] else [row], strict=False))
