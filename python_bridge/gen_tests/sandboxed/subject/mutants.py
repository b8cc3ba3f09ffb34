"""Small faults, each compiled on demand and swapped in through `__code__`."""

import __future__

import ast
import gc
from collections.abc import Iterator
from dataclasses import dataclass, replace
from types import CodeType, FunctionType
from typing import Any

from gen_tests.sandboxed.subject.infection import install_watches, watch_for
from gen_tests.sandboxed.subject.loader import identity, nested_code
from gen_tests.syntax.codes import ORDERINGS
from gen_tests.syntax.goals import Goals
from gen_tests.syntax.nodes import Function

_BOTH_WAYS = (
    *((ast.Lt, ast.LtE), (ast.Gt, ast.GtE), (ast.Eq, ast.NotEq), (ast.Is, ast.IsNot)),
    *((ast.In, ast.NotIn), (ast.And, ast.Or), (ast.Add, ast.Sub), (ast.Mult, ast.Div)),
    *((ast.BitAnd, ast.BitOr), (ast.LShift, ast.RShift), (ast.USub, ast.UAdd)),
)
SWAPS: dict[type, type] = {
    **dict(_BOTH_WAYS),
    **{second: first for first, second in _BOTH_WAYS},
    ast.FloorDiv: ast.Mult,
    ast.Mod: ast.FloorDiv,
    ast.Pow: ast.Mult,
    ast.BitXor: ast.BitAnd,
}
NEVER_RUN = {"annotation", "returns", "type_params", "decorator_list", "pattern"}


@dataclass
class Mutant:
    goal: int
    line: int
    classes: tuple[str, ...]
    function: Function  # the outermost one, which is what gets compiled
    node: Any
    field: str
    replacement: Any

    def describe(self) -> str:
        def shown() -> str:
            return ast.unparse(self.node.test if isinstance(self.node, ast.If) else self.node)[:60]

        before = shown()
        self.toggle()
        after = shown()
        self.toggle()
        return f"{before}  ->  {after}"

    def as_data(self) -> dict[str, Any]:
        has_watch = watch_for(self.node, self.field) is not None
        return {
            "goal": self.goal,
            "line": self.line,
            "change": self.describe(),
            "has_watch": has_watch,
            "is_settled": False,
            "is_revision": False,
        }

    def diff(self, source: list[str]) -> str:
        node = self.node.test if isinstance(self.node, ast.If) else self.node
        lines = source[node.lineno - 1 : node.end_lineno]
        self.toggle()
        after = ast.unparse(self.node.test if isinstance(self.node, ast.If) else self.node)
        self.toggle()
        head = lines[0].encode()[: node.col_offset].decode()
        tail = lines[-1].encode()[node.end_col_offset :].decode()
        return "\n".join([*(f"-{line}" for line in lines), f"+{head}{after}{tail}"])

    def toggle(self) -> None:
        present = getattr(self.node, self.field)
        setattr(self.node, self.field, self.replacement)
        self.replacement = present


def _changes(node: ast.AST) -> Iterator[tuple[str, object]]:
    match node:
        case ast.Compare(ops=ops, comparators=[*others, last]):
            is_limit = isinstance(ops[-1], ORDERINGS) and isinstance(last, ast.Constant)
            if is_limit and isinstance(limit := getattr(last, "value", None), int):
                yield "comparators", [*others, ast.copy_location(ast.Constant(limit - 1), last)]
            for index, operator in enumerate(ops):
                yield "ops", [*ops[:index], SWAPS[type(operator)](), *ops[index + 1 :]]
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op) | ast.UnaryOp(op=op):
            if type(op) in SWAPS:
                yield "op", SWAPS[type(op)]()
        case ast.Constant(value=bool(truth)):
            yield "value", not truth
        case ast.Constant(value=int(number) | float(number)):
            yield "value", number + 1
        case ast.If(test=test) | ast.IfExp(test=test) if not isinstance(test, ast.Compare):
            yield "test", ast.copy_location(ast.UnaryOp(ast.Not(), test), test)
        case ast.Return(value=value) | ast.Assign(value=value) | ast.Expr(value=value):
            if value and not isinstance(value, ast.Constant | ast.Yield | ast.YieldFrom):
                yield "value", ast.copy_location(ast.Constant(None), value)
        case ast.Attribute(ast.Constant(str(separator)) as constant, "join"):
            yield "value", ast.copy_location(ast.Constant(separator + "X"), constant)
        case ast.Call(keywords=[*kept, _]):
            yield "keywords", kept


def find_mutants(tree: ast.Module, goals: Goals) -> list[Mutant]:
    mutants: list[Mutant] = []

    def visit(node: ast.AST, classes: tuple[str, ...], outer: Function | None, goal: int) -> None:
        if isinstance(node, ast.stmt):
            goal = goals.of_statement.get((node.lineno, node.col_offset), -1)
        if outer is not None and goal >= 0:
            line = getattr(node, "lineno", 0)
            mutants.extend(Mutant(goal, line, classes, outer, node, *c) for c in _changes(node))
        if outer is None and isinstance(node, ast.ClassDef):
            classes = (*classes, node.name)
        if outer is None and isinstance(node, Function):
            outer = node
        for name, value in ast.iter_fields(node):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and name not in NEVER_RUN:
                    visit(child, classes, outer, goal)

    visit(tree, (), None, -1)
    return mutants


class MutantSwapper:
    def __init__(self, mutants: list[Mutant], path: str, tree: ast.Module) -> None:
        install_watches()
        futures = [node for node in tree.body if getattr(node, "module", "") == "__future__"]
        postponed_annotations = any("annotations" in ast.unparse(node) for node in futures)
        self._mutants, self._path = mutants, path
        self._flags = __future__.annotations.compiler_flag if postponed_annotations else 0
        self._compiled: dict[tuple[int, bool], list[tuple[FunctionType, CodeType]]] = {}
        self._replaced: list[tuple[FunctionType, CodeType]] = []
        # Decorators hide functions in closures, where only the collector can find them.
        self._functions: dict[tuple[object, ...], list[FunctionType]] = {}
        for found in gc.get_objects():
            if type(found) is FunctionType and found.__code__.co_filename == path:
                self._functions.setdefault(identity(found.__code__), []).append(found)

    def swap_in(self, index: int, is_watch: bool = False) -> None:
        """A negative index puts the original back."""
        while self._replaced:
            function, code = self._replaced.pop()
            function.__code__ = code
        if index < 0:
            return
        if (index, is_watch) not in self._compiled:
            mutant = self._mutants[index]
            if is_watch and (watch := watch_for(mutant.node, mutant.field)):
                mutant = replace(mutant, field=watch[0], replacement=watch[1])
            self._compiled[index, is_watch] = self._compile(mutant)
        for function, code in self._compiled[index, is_watch]:
            self._replaced.append((function, function.__code__))
            function.__code__ = code

    def _compile(self, mutant: Mutant) -> list[tuple[FunctionType, CodeType]]:
        # Its classes give a method the same mangled names and `__class__` cell as before.
        definition: ast.stmt = mutant.function
        for name in reversed(mutant.classes):
            shell: Any = ast.parse(f"class {name}: pass").body[0]
            shell.body = [definition]
            definition = shell
        mutant.toggle()
        try:
            module = compile(ast.Module([definition], []), self._path, "exec", self._flags, True)
        except SyntaxError:
            return []
        finally:
            mutant.toggle()
        return [
            (function, code)
            for code in nested_code(module)
            for function in self._functions.get(identity(code), [])
            if code.co_name != "<lambda>"
        ]
