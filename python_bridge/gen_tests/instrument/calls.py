"""Probes that record the path of each call. `probes/call_watcher.cpp` receives them.

They add no frame and no variable, so code that inspects either sees no difference.
"""

import ast
import builtins
from dataclasses import dataclass, field
from typing import Any

from gen_tests import _native
from gen_tests.instrument.goals import Function, first_line
from gen_tests.instrument.statements import does_nothing

MOST_BLOCKS = 16  # Python allows 20 nested blocks, and we add two


@dataclass
class Watched:
    name: str
    line: int
    end: int
    parameters: list[str]
    is_property: bool
    statements: list[int] = field(default_factory=list)  # their lines


def install_call_probes() -> None:
    for probe in ("enter", "step", "give", "fail", "leave"):
        setattr(builtins, f"__gen_tests_{probe}__", getattr(_native, f"probe_{probe}"))


def _probe(name: str, at: ast.AST, *operands: ast.expr) -> ast.expr:
    callee = ast.Name(f"__gen_tests_{name}__", ast.Load())
    for node in (callee, *operands):
        if not hasattr(node, "lineno"):
            ast.copy_location(node, at)
    return ast.copy_location(ast.Call(callee, list(operands), []), at)


def _statement(name: str, at: ast.AST, *operands: ast.expr) -> ast.stmt:
    return ast.copy_location(ast.Expr(_probe(name, at, *operands)), at)


def _is_probe(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name(id="__gen_tests_hit__"))):
            return True
    return False


def _blocks(node: ast.AST) -> list[list[ast.stmt]]:
    clauses = [node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    return [getattr(c, name, []) for c in clauses for name in ("body", "orelse", "finalbody")]


def _depth(node: ast.AST) -> int:
    inner = max((_depth(statement) for block in _blocks(node) for statement in block), default=0)
    return inner + (0 if isinstance(node, ast.If) else len(getattr(node, "items", "..")))


class _Instrumenter:
    def __init__(self, first: int) -> None:
        self._first = first
        self.functions: list[Watched] = []

    def block(self, body: list[ast.stmt], prefix: str, owner: Watched | None) -> None:
        probed = []
        for node in body:
            if owner and not does_nothing(node) and not _is_probe(node):
                if owner.statements:
                    probed.append(_statement("step", node, ast.Constant(len(owner.statements))))
                owner.statements.append(node.lineno)
            probed.append(node)
            if isinstance(node, Function):
                self._function(node, prefix + node.name)
            elif isinstance(node, ast.ClassDef):
                self.block(node.body, f"{prefix}{node.name}.", None)
            elif owner and isinstance(node, ast.Return) and node.value:
                node.value = _probe("give", node.value, node.value)
            else:
                for inner in _blocks(node):
                    self.block(inner, prefix, owner)
        body[:] = probed

    def _function(self, node: Function, name: str) -> None:
        if _depth(node) > 2 * MOST_BLOCKS:
            return
        given = node.args
        every = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
        names = [parameter.arg for parameter in every if parameter]
        is_property = any(ast.unparse(d).endswith("property") for d in node.decorator_list)
        watched = Watched(name, first_line(node), node.end_lineno or 0, names, is_property)
        number = ast.Constant(self._first + len(self.functions))
        self.functions.append(watched)
        start = int(ast.get_docstring(node, clean=False) is not None)
        body, at = node.body[start:], node.body[-1 if start == len(node.body) else start]
        self.block(body, f"{name}.<locals>.", watched)
        fail = [_statement("fail", at), ast.copy_location(ast.Raise(), at)]
        guarded = ast.Try(
            body or [ast.copy_location(ast.Pass(), at)],
            [ast.copy_location(ast.ExceptHandler(None, None, fail), at)],
            [],
            [_statement("leave", at)],
        )
        enter = _statement("enter", at, number, *(ast.Name(n, ast.Load()) for n in names))
        node.body[start:] = [enter, ast.copy_location(guarded, at)]


def watch_calls(tree: ast.Module, first: int) -> list[Watched]:
    """Rewrite `tree` in place. Its functions are numbered from `first`."""
    instrumenter = _Instrumenter(first)
    instrumenter.block(tree.body, "", None)
    return instrumenter.functions


def read_paths(functions: list[Watched]) -> list[dict[str, Any]]:
    """Ends the watch."""
    paths = []
    for number, taken, calls, arguments, results, errors, origins in _native.watched_paths():
        function = functions[number]
        samples = [
            dict(zip(function.parameters, s.split("\t"), strict=False)) for s in arguments[1]
        ]
        paths.append(
            {
                "function": number,
                "line": function.line,
                "lines": sorted({function.statements[i] for i in taken if function.statements}),
                "calls": calls,
                "arguments": {"distinct": arguments[0], "samples": samples},
                "results": {"distinct": results[0], "samples": results[1]},
                "exceptions": {"distinct": errors[0], "samples": errors[1]},
                "origins": origins,
            }
        )
    return paths
