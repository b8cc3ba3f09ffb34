"""Probes that record the path of each call. `probes/call_watcher.cpp` receives them.

They add no frame and no variable, so code that inspects either sees no difference. Most statements
need none: one that ran implies those before it in its block and those around it, and where an
exception ends a call, its traceback names the line.
"""

import ast
from enum import IntEnum
from typing import Any, NamedTuple

from gen_tests.syntax.nodes import Function, does_nothing, first_line

MOST_BLOCKS = 16  # Python allows 20 nested blocks, and we add two
LOAD = ast.Load()
# After these, control may go on without the next statement, or their lines are not theirs alone.
ALWAYS_PROBED = (ast.Raise, ast.Break, ast.Continue, ast.With, ast.AsyncWith, ast.Match)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)

# The statement that it implies, its line, and the last line at which an exception stands for it
# (0 if a probe does). Plain tuples, which `marshal` can hand to another process.
Statement = tuple[int, int, int]


class Watched(NamedTuple):
    name: str
    line: int
    end: int
    parameters: list[str]
    is_property: bool
    statements: list[Statement]


class Guard(IntEnum):
    """What stands between a statement and the end of its call."""

    NONE = 0
    HANDLER = 1  # an exception may not get there
    CLEAN_UP = 2  # nor does `return` at once


def _place(node: ast.stmt | ast.expr) -> dict[str, Any]:
    return {"lineno": node.lineno, "col_offset": node.col_offset}


def _probe(name: str, at: dict[str, Any], number: int | None, *operands: ast.expr) -> ast.Call:
    given = [] if number is None else [ast.Constant(number, **at), *operands]
    return ast.Call(ast.Name(f"__gen_tests_{name}__", LOAD, **at), given, [], **at)


def _statement(name: str, at: dict[str, Any], number: int | None, *operands: ast.expr) -> ast.stmt:
    return ast.Expr(_probe(name, at, number, *operands), **at)


def _counts(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name(id="__gen_tests_hit__"))):
            return False
    return not does_nothing(node)


def _blocks(node: ast.stmt) -> list[list[ast.stmt]]:
    if not hasattr(node, "body") and not isinstance(node, ast.Match):
        return []
    clauses = [node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    return [b for c in clauses for n in ("body", "orelse", "finalbody") if (b := getattr(c, n, []))]


def _depth(node: ast.stmt) -> int:
    if not (blocks := _blocks(node)):
        return 2
    inner = max(_depth(statement) for block in blocks for statement in block)
    return inner + (0 if isinstance(node, ast.If) else len(getattr(node, "items", "..")))


def _end_of_header(node: ast.AST) -> int:
    """The last line of what a statement or a clause evaluates before any block of its own."""
    if isinstance(node, ast.match_case):
        return (node.guard or node.pattern).end_lineno or 0
    if isinstance(node, (ast.If, ast.While)):
        node = node.test
    elif isinstance(node, (ast.For, ast.AsyncFor)):
        node = node.iter
    elif isinstance(node, ast.ExceptHandler):
        return node.type.end_lineno or 0 if node.type else node.lineno
    elif isinstance(node, (ast.With, ast.AsyncWith, ast.Match)) or hasattr(node, "handlers"):
        return 0
    return getattr(node, "end_lineno", 0)


class _Body:
    """The probes of one function."""

    def __init__(self, module: "_Module", prefix: str) -> None:
        self._module, self._prefix = module, prefix
        self._last_taken_line = 0
        self.statements: list[Statement] = []
        self.returns_through_clean_up = False

    def block(self, body: list[ast.stmt], before: int, guard: Guard, is_whole: bool = False) -> int:
        """Returns the number of its last statement. `is_whole` promises a probe after that one."""
        probed: list[ast.stmt] = []
        last = None if is_whole else next(filter(_counts, reversed(body)), None)
        for node in body:
            if _counts(node):
                number, end = len(self.statements), _end_of_header(node)
                is_implied = self._is_implied(node, guard, node is last)
                if number and not is_implied:
                    probed.append(_statement("step", _place(node), number))
                self.statements.append((before, node.lineno, end * is_implied))
                self._last_taken_line, before = max(self._last_taken_line, end), number
                if isinstance(node, ast.Return):
                    probed += self._return(node, number, guard)
                else:
                    self._inside(node, number, guard)
            probed.append(node)
        body[:] = probed
        return before

    def _is_implied(self, node: ast.stmt, guard: Guard, is_last: bool) -> bool:
        if hasattr(node, "handlers"):
            return any(map(_counts, _blocks(node)[0]))
        if guard or node.lineno <= self._last_taken_line:
            return False
        if isinstance(node, ALWAYS_PROBED + DEFINITIONS):
            return False
        if is_last and isinstance(node, ast.If):
            return any(map(_counts, node.body)) and any(map(_counts, node.orelse))
        return not is_last or isinstance(node, ast.Return)

    def _return(self, node: ast.Return, number: int, guard: Guard) -> list[ast.stmt]:
        """What must come before it."""
        self.returns_through_clean_up |= guard is Guard.CLEAN_UP
        name, at = "give" if guard is Guard.CLEAN_UP else "leave", _place(node.value or node)
        if not node.value:  # in an asynchronous generator it cannot have one
            return [_statement(name, at, number)]
        node.value = _probe(name, at, number, node.value)
        return []

    def _inside(self, node: ast.stmt, number: int, guard: Guard) -> None:
        if isinstance(node, DEFINITIONS):
            self._module.definitions([node], self._prefix)
        elif isinstance(node, (ast.With, ast.AsyncWith)):
            self.block(node.body, number, Guard.CLEAN_UP)
        elif isinstance(node, ast.Match):
            self._clauses(node.cases, number, guard)
        elif hasattr(node, "handlers"):
            self._try(node, number, guard)  # type: ignore[arg-type]
        else:
            for block in _blocks(node):
                self.block(block, number, guard)

    def _try(self, node: ast.Try, number: int, guard: Guard) -> None:
        inner = Guard.CLEAN_UP if node.finalbody else guard
        caught = max(inner, Guard.HANDLER)
        self.block(node.body, number, caught)
        # Where one `except*` clause raises, the others still run.
        self._clauses(node.handlers, number, inner if type(node) is ast.Try else caught)
        self.block(node.orelse, number, inner)
        self.block(node.finalbody, number, guard)

    def _clauses(self, clauses: list[Any], number: int, guard: Guard) -> None:
        for clause in clauses:
            self._last_taken_line = max(self._last_taken_line, _end_of_header(clause))
            self.block(clause.body, number, guard)


class _Module:
    def __init__(self, first: int) -> None:
        self._first = first
        self.functions: list[Watched] = []

    def definitions(self, body: list[ast.stmt], prefix: str) -> None:
        for node in body:
            if isinstance(node, Function):
                self._function(node, prefix + node.name)
            elif isinstance(node, ast.ClassDef):
                self.definitions(node.body, f"{prefix}{node.name}.")
            else:
                for inner in _blocks(node):
                    self.definitions(inner, prefix)

    def _function(self, node: Function, name: str) -> None:
        if _depth(node) > 2 * MOST_BLOCKS:
            return
        given = node.args
        every = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
        names = [parameter.arg for parameter in every if parameter]
        is_property = any(ast.unparse(d).endswith("property") for d in node.decorator_list)
        probes, number = _Body(self, f"{name}.<locals>."), self._first + len(self.functions)
        lines = first_line(node), node.end_lineno or 0
        self.functions.append(Watched(name, *lines, names, is_property, probes.statements))
        start = int(ast.get_docstring(node, clean=False) is not None)
        body, at = node.body[start:], _place(node.body[-1 if start == len(node.body) else start])
        last = probes.block(body, 0, Guard.NONE, is_whole=True)
        if not (body and isinstance(body[-1], ast.Return)):
            body.append(_statement("leave", at, last))
        fail = ast.ExceptHandler(None, None, [_statement("fail", at, None), ast.Raise(**at)], **at)
        finish = [_statement("leave", at, None)] if probes.returns_through_clean_up else []
        enter = _statement("enter", at, number, *(ast.Name(n, LOAD, **at) for n in names))
        node.body[start:] = [enter, ast.Try(body, [fail], [], finish, **at)]


def watch_calls(tree: ast.Module, first: int) -> list[Watched]:
    """Rewrite `tree` in place. Its functions are numbered from `first`."""
    module = _Module(first)
    module.definitions(tree.body, "")
    return module.functions


def paths_of(functions: list[Watched], rows: list[tuple[Any, ...]]) -> list[dict[str, Any]]:
    paths = []
    for number, taken, calls, arguments, results, errors, origins in rows:
        function = functions[number]
        samples = [
            dict(zip(function.parameters, s.split("\t"), strict=False)) for s in arguments[1]
        ]
        paths.append(
            {
                "function": number,
                "line": function.line,
                "lines": sorted({function.statements[i][1] for i in taken if function.statements}),
                "calls": calls,
                "arguments": {"distinct": arguments[0], "samples": samples},
                "results": {"distinct": results[0], "samples": results[1]},
                "exceptions": {"distinct": errors[0], "samples": errors[1]},
                "origins": origins,  # three columns: the test, its line, and whether direct
            }
        )
    return paths
