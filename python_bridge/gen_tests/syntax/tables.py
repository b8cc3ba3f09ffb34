"""Reads `parametrize` decorators."""

import ast


def table_of(
    function: ast.AST, module: ast.Module | None = None
) -> tuple[list[str], list[ast.expr]]:
    """The column names and the rows of its `parametrize`, if that has a literal table.

    With `module`, the table may also be one of its constants.
    """
    for decorator in getattr(function, "decorator_list", ()):
        match decorator:
            case ast.Call(ast.Attribute(attr="parametrize"), [names, table]):
                if module and isinstance(table, ast.Name):
                    table = constant_of(module, table.id) or table
                if isinstance(table, ast.List | ast.Tuple):
                    texts = [str(n.value) for n in ast.walk(names) if isinstance(n, ast.Constant)]
                    return " ".join(texts).replace(",", " ").split(), table.elts
    return [], []


def constant_of(module: ast.Module, name: str) -> ast.expr | None:
    """Its value, if only one statement outside the definitions so much as names it."""
    statements = [
        statement
        for statement in module.body
        if not isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        and any(isinstance(n, ast.Name) and n.id == name for n in ast.walk(statement))
    ]
    match statements:
        case [ast.Assign([ast.Name(id=target)], value)] if target == name:
            return value
        case [ast.AnnAssign(ast.Name(id=target), _, value)] if target == name:
            return value
    return None


def cells_of(columns: list[str], row: ast.expr) -> dict[str, ast.expr]:
    if isinstance(row, ast.Call) and ast.unparse(row.func).endswith("param"):
        return dict(zip(columns, row.args, strict=False))
    return dict(zip(columns, getattr(row, "elts", []) if columns[1:] else [row], strict=False))
