"""What has changed between two versions of a module."""

import ast
import difflib
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from gen_tests.syntax.nodes import Function, does_nothing, first_line, names_in

# These tell apart functions that share a name.
ROLE_DECORATORS = (".setter", ".deleter", "overload")


class Part(NamedTuple):
    """A function or another statement, of a module or of one of its classes."""

    classes: tuple[str, ...]
    node: ast.stmt

    @property
    def name(self) -> str:
        """Of a function, with its classes."""
        return ".".join([*self.classes, getattr(self.node, "name", "")])

    @property
    def key(self) -> tuple[str, ...]:
        """The same for a function in both versions."""
        decorators = map(ast.unparse, getattr(self.node, "decorator_list", ()))
        return self.name, *(
            d for d in decorators if d.endswith(ROLE_DECORATORS) or ".register" in d
        )

    @property
    def lines(self) -> range:
        start = first_line(self.node) if isinstance(self.node, Function) else self.node.lineno
        return range(start, (self.node.end_lineno or start) + 1)

    def meaning(self) -> tuple[object, ...]:
        """What is left without its layout, comments and docstring."""
        if not isinstance(node := self.node, Function):
            return self.classes, ast.dump(node)
        body = node.body[1:] if ast.get_docstring(node) is not None else node.body
        return self.name, type(node), *map(ast.dump, (node.args, *node.decorator_list, *body))


def parts_of(scope: ast.AST, classes: tuple[str, ...] = ()) -> Iterator[Part]:
    for node in ast.iter_child_nodes(scope):
        match node:
            case ast.ClassDef():
                yield from parts_of(node, (*classes, node.name))
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                yield Part(classes, node)
            case ast.Import(aliases):
                yield from (
                    Part(classes, ast.copy_location(ast.Import([a]), node)) for a in aliases
                )
            case ast.ImportFrom(module, aliases, level):
                for alias in aliases:
                    single = ast.ImportFrom(module, [alias], level)
                    yield Part(classes, ast.copy_location(single, node))
            case ast.If(ast.Compare(ast.Name("__name__"))):
                pass
            case ast.If(ast.Name("TYPE_CHECKING") | ast.Attribute(attr="TYPE_CHECKING")):
                pass
            case _ if any(isinstance(inner, Function | ast.ClassDef) for inner in ast.walk(node)):
                yield from parts_of(node, classes)
            case ast.stmt() if not does_nothing(node):
                yield Part(classes, node)


def words_in(*nodes: ast.AST) -> set[str]:
    """Names and attributes."""
    parts = (part for node in nodes for part in ast.walk(node))
    return {getattr(part, "id", None) or getattr(part, "attr", "") for part in parts} - {""}


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


class Version:
    """One version of a module."""

    def __init__(self, source: str) -> None:
        self.source, self.tree = source, ast.parse(source)
        self.parts = list(parts_of(self.tree))
        self.functions = {p.key: p for p in self.parts if isinstance(p.node, Function)}
        self.statements = [p for p in self.parts if not isinstance(p.node, Function)]
        self.classes = {n.name: n for n in self.tree.body if isinstance(n, ast.ClassDef)}

    @cached_property
    def _variables(self) -> set[str]:
        nodes = (node for part in self.statements for node in ast.walk(part.node))
        return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}

    def written_by(self, part: Part) -> set[str]:
        """The names that it binds on import, and the variables that it may fill."""
        if isinstance(part.node, Function):
            return self._filled_by(part.node.decorator_list) if not part.classes else set()
        names = set()
        for node in _outside_comprehensions(part.node):
            match node:
                case ast.Name(name, ast.Store()):
                    names.add(name)
                case ast.alias():
                    names.add(bound_name(node))
                case ast.Subscript(ast.Name(name), _, ast.Store() | ast.Del()):
                    names |= {name} & self._variables
                case ast.Expr(ast.Call(callee)):
                    names |= self._filled_by([callee])
        return names

    def _filled_by(self, callees: list[ast.expr]) -> set[str]:
        """`TABLE.append` fills `TABLE`, and so does a function of the module that changes it."""
        called = names_in(callees)
        helpers = [part.node for part in self.functions.values() if part.name in called]
        changed = set()
        for node in (node for helper in helpers for node in ast.walk(helper)):
            match node:
                case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
                    changed.add(name)
                case ast.Subscript(ast.Name(name), _, ast.Store() | ast.Del()):
                    changed.add(name)
        return (called | changed) & self._variables

    def derived_from(self, names: set[str], functions: set[str]) -> set[str]:
        """These names, and those that the import computes from them or by these functions."""
        names = set(names)
        for part in self.statements:
            computed = part.node.value if isinstance(part.node, ast.AnnAssign) else part.node
            if computed is None:
                continue
            calls = [node.func for node in ast.walk(computed) if isinstance(node, ast.Call)]
            if names & words_in(computed) or functions & words_in(*calls):
                names |= self.written_by(part)
        return names

    def users_of(self, words: set[str]) -> list[Part]:
        return [part for part in self.functions.values() if words & words_in(part.node)]


def _outside_comprehensions(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.comprehension | ast.Lambda):
            yield from _outside_comprehensions(child)


def _only_in(version: Version, other: Version) -> list[Part]:
    known = {part.meaning() for part in other.parts}
    return [part for part in version.parts if part.meaning() not in known]


class Delta:
    def __init__(self, old: Version, new: Version) -> None:
        self.old, self.new = old, new
        fresh, gone = (_only_in(new, old), _only_in(old, new)) if old is not new else ([], [])
        self.functions = [part for part in fresh if isinstance(part.node, Function)]
        self.removed = [part for key, part in old.functions.items() if key not in new.functions]
        # The variables and imports whose own statements differ, each with the first such line.
        self.roots: dict[str, int] = {}
        for version, parts in ((new, fresh), (old, gone)):
            for part in (part for part in parts if not isinstance(part.node, Function)):
                for name in sorted(version.written_by(part)):
                    self.roots.setdefault(name, part.node.lineno)

    def called_names(self) -> set[str]:
        """Of the changed functions that a statement of the import could call."""
        return {part.name for part in self.functions + self.removed if not part.classes}

    def changed(self) -> list[Part]:
        """Each function that has changed, or that uses a name which has."""
        names = self.new.derived_from(set(self.roots), self.called_names())
        names |= {part.name.rpartition(".")[2] for part in self.removed}
        emptied = {part.classes for part in self.removed if part.name.endswith("__")}
        siblings = [part for part in self.new.functions.values() if part.classes in emptied]
        return _each_once([*self.functions, *self.new.users_of(names), *siblings])

    def is_added(self, part: Part) -> bool:
        """If so, the earlier version has no answer to its calls, not even an inherited one."""
        owner = self.old.classes.get(part.classes[0]) if part.classes else None
        is_special = part.name.endswith("__")
        return part.key not in self.old.functions and not (owner and (owner.bases or is_special))

    def hunks_of(self, part: Part) -> Iterator[tuple[int, str]]:
        """For each run of changed lines in a function: its line, and the module without it."""
        lines, span = self.new.source.split("\n"), part.lines
        before = self.old.functions[part.key].lines
        old = self.old.source.split("\n")[before.start - 1 : before.stop - 1]
        top = span.start - 1
        matcher = difflib.SequenceMatcher(None, old, lines[top : span.stop - 1], autojunk=False)
        for tag, old_start, old_end, start, end in matcher.get_opcodes():
            if tag != "equal":
                undone = [*lines[: top + start], *old[old_start:old_end], *lines[top + end :]]
                yield min(span.start + start, span[-1]), "\n".join(undone)


def _each_once(parts: Iterable[Part]) -> list[Part]:
    return sorted(set(parts), key=lambda part: part.node.lineno)
