"""What has changed between two versions of a module."""

import ast
from collections.abc import Iterator

from gen_tests.syntax.nodes import Function, first_line


def _meaning(node: ast.AST) -> str:
    if isinstance(node, Function) and ast.get_docstring(node) is not None:
        return repr([ast.dump(part) for part in (node.args, *node.decorator_list, *node.body[1:])])
    if isinstance(node, Function):
        return repr([ast.dump(part) for part in (node.args, *node.decorator_list, *node.body)])
    return ast.dump(node)


def _parts(scope: ast.AST, prefix: str = "") -> Iterator[tuple[str, ast.AST]]:
    """The functions and the other statements of a module and its classes."""
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, ast.ClassDef):
            yield from _parts(node, f"{prefix}{node.name}.")
        elif isinstance(node, Function):
            yield prefix + node.name, node
        elif hasattr(node, "body"):
            yield from _parts(node, prefix)
        elif isinstance(node, ast.stmt):
            yield prefix, node


def _new_parts(old: ast.Module, new: ast.Module) -> list[ast.AST]:
    known = {(name, _meaning(node)) for name, node in _parts(old)}
    return [node for name, node in _parts(new) if (name, _meaning(node)) not in known]


def changed_names(old: ast.Module, new: ast.Module) -> set[str]:
    """Constants and attributes whose assignment has changed, or that are made from such."""
    statements = [node for node in _new_parts(old, new) if not isinstance(node, Function)]
    names: set[str] = set()
    for _, node in _parts(new):
        used = [part for part in ast.walk(node) if isinstance(part, ast.Name)]
        if not isinstance(node, Function) and (node in statements or names & {n.id for n in used}):
            names |= {name.id for name in used if isinstance(name.ctx, ast.Store)}
    return names


def changed_spans(old_source: bytes | None, new: ast.Module) -> list[range]:
    """The lines of each function that has changed, or that uses a changed constant."""
    try:
        old = ast.parse(old_source or b"")
    except (SyntaxError, ValueError):
        old = ast.parse("")
    names, fresh = changed_names(old, new), _new_parts(old, new)

    def is_changed(node: ast.AST) -> bool:
        used = (getattr(part, "id", getattr(part, "attr", "")) for part in ast.walk(node))
        return node in fresh or not names.isdisjoint(used)

    functions = [node for _, node in _parts(new) if isinstance(node, Function)]
    return [range(first_line(f), (f.end_lineno or 0) + 1) for f in functions if is_changed(f)]
