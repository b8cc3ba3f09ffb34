"""Extreme mutation: a function returns at once, with nothing, its input or an empty value.

Each operator puts a `return` in place of the function's first statement.
"""

import ast
from collections.abc import Iterator

from gen_tests.syntax.mutation.messages import is_message
from gen_tests.syntax.mutation.sites import Site
from gen_tests.syntax.nodes import Function, does_nothing

EMPTY_BY_KIND = {
    "list": "[]",
    "dict": "{}",
    "set": "set()",
    "tuple": "()",
    "str": "''",
    "bytes": "b''",
}
KIND_BY_NODE: dict[type, str] = {
    ast.List: "list",
    ast.ListComp: "list",
    ast.Dict: "dict",
    ast.DictComp: "dict",
    ast.SetComp: "set",
}
# Names of types and of functions, in lower case, whose values can equal those of another.
KIND_BY_NAME = {
    **dict.fromkeys(("sequence", "iterable", "collection", "sorted"), "list"),
    "mapping": "dict",
    "float": "int",
}


def empty_body(site: Site) -> Iterator[ast.AST]:
    """A procedure or a generator does nothing. Statement deletion covers those with a result."""
    function = site.function_that_starts_here
    if function is None or function.name == "__init__" or _results(function):
        return
    match _statements(function):
        case [] | [ast.Raise(), *_] | [ast.Pass() | ast.Return()] | [ast.Expr(ast.Call())]:
            return
    yield _return("", site)


def argument_return(site: Site) -> Iterator[ast.AST]:
    """A function returns its first argument as it came."""
    function = site.function_that_starts_here
    if function is None or not (parameter := _first_parameter(function)):
        return
    taken, given = _annotated_kind(parameter.annotation), _annotated_kind(function.returns)
    if (taken and given and taken != given) or all(map(_is_fixed_or_truth, _results(function))):
        return
    match _statements(function):
        case [ast.Return(ast.Name(name))] if name == parameter.arg:
            return
    yield _return(parameter.arg, site)


def empty_return(site: Site) -> Iterator[ast.AST]:
    """A function returns an empty collection or text, of the kind that it builds."""
    function = site.function_that_starts_here
    if function is None:
        return
    results = _results(function)
    if all(map(_is_fixed_or_truth, results)) or any(map(_is_never_empty, results)):
        return
    kinds = [_annotated_kind(function.returns), *(_built_kind(r, function) for r in results)]
    empty = next((EMPTY_BY_KIND[kind] for kind in kinds if kind in EMPTY_BY_KIND), None)
    if empty and any(ast.unparse(result) != empty for result in results):
        yield _return(empty, site)


def _return(source: str, site: Site) -> ast.AST:
    statement = ast.parse(f"return {source}").body[0]
    for part in ast.walk(statement):
        ast.copy_location(part, site.node)
    return statement


def _statements(function: Function) -> list[ast.stmt]:
    return [node for node in function.body if not does_nothing(node) and not is_message(node)]


def _own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(scope):
        if not isinstance(node, Function | ast.Lambda | ast.ClassDef):
            yield node
            yield from _own_nodes(node)


def _results(function: Function) -> list[ast.expr]:
    """What its `return` statements give, apart from `None`. A generator has no results."""
    results = []
    for node in _own_nodes(function):
        match node:
            case ast.Yield() | ast.YieldFrom():
                return []
            case ast.Return(ast.Constant(None)):
                pass
            case ast.Return(ast.expr() as value):
                results.append(value)
    return results


def _first_parameter(function: Function) -> ast.arg | None:
    positional = function.args.posonlyargs + function.args.args
    return next((arg for arg in positional if arg.arg not in ("self", "cls")), None)


def _is_fixed_or_truth(result: ast.expr) -> bool:
    match result:
        case ast.Constant() | ast.Compare() | ast.UnaryOp(ast.Not()) | ast.Name("self"):
            return True
    return False


def _is_never_empty(result: ast.expr) -> bool:
    """If so, the test that covers this result would kill the mutant whatever its input."""
    match result:
        case ast.List([_, *_]) | ast.Tuple([_, *_]) | ast.Dict([_, *_]) | ast.JoinedStr():
            return True
        case ast.Constant(value):
            return bool(value)
    return False


def _annotated_kind(annotation: ast.expr | None) -> str | None:
    match annotation:
        case ast.Subscript(generic):
            return _annotated_kind(generic)
        case ast.Name(name) | ast.Attribute(attr=name) if name not in ("Any", "Optional", "Union"):
            return _kind_named(name)
    return None


def _built_kind(result: ast.expr, function: Function) -> str | None:
    """A variable has the kind of the first value that is assigned to it."""
    if isinstance(result, ast.Name):
        for node in _own_nodes(function):
            match node:
                case ast.Assign([ast.Name(name)], value) if name == result.id:
                    return _kind_of(value)
                case ast.AnnAssign(ast.Name(name), annotation) if name == result.id:
                    return _annotated_kind(annotation)
    return _kind_of(result)


def _kind_of(value: ast.expr) -> str | None:
    match value:
        case ast.Constant(literal) | ast.Call(ast.Attribute(ast.Constant(literal), "join")):
            return type(literal).__name__
        case ast.Call(ast.Name(name)):
            return _kind_named(name)
    return KIND_BY_NODE.get(type(value))


def _kind_named(name: str) -> str:
    return KIND_BY_NAME.get(name.lower(), name.lower())
