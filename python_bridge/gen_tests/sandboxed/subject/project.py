"""The target's own code and its neighbours, as syntax trees and as live objects."""

import ast
import builtins
import contextlib
import inspect
import os
import re
import sys
from collections.abc import Iterator
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

from gen_tests.model.code import Code
from gen_tests.sandboxed import libraries
from gen_tests.sandboxed.libraries.provider import Provider
from gen_tests.sandboxed.subject.naming import Naming, is_defined_in_test, name_of
from gen_tests.syntax.exclusions import is_type_checking
from gen_tests.syntax.nodes import Function
from gen_tests.syntax.trees import definitions_in, nodes_of, tree_of

ANALYSED_BYTES = 150_000  # of other modules' source, since parsing takes a second for each MB


def code_of(function: Any) -> CodeType | None:
    """Looks through decorators."""
    with contextlib.suppress(Exception):
        function = inspect.unwrap(getattr(function, "__func__", function))
        code = getattr(function, "__code__", None)
        return code if isinstance(code, CodeType) else None
    return None


def definition_of(function: Any) -> Function | None:
    code = code_of(function)
    return definitions_in(code.co_filename).get(code.co_firstlineno) if code else None


def _words_in(module: ModuleType) -> set[str]:
    """Every name, attribute and imported module that its source mentions."""
    words: set[str] = set()
    for node in nodes_of(module.__file__):
        match node:
            case ast.Name(id=word) | ast.Attribute(attr=word):
                words.add(word)
            case ast.alias(name=word) | ast.ImportFrom(module=str(word)):
                words.update(word.split("."))
    return words


def _nearest(modules: list[ModuleType]) -> list[ModuleType]:
    """The first, and as many others as the limit allows, those that it names first."""
    by_name = {module.__name__: module for module in modules}
    order = modules[:1]
    for module in order:
        for value in vars(module).values():
            is_named = issubclass(type(value), type | FunctionType)
            home = (
                value if type(value) is ModuleType else is_named and by_name.get(value.__module__)
            )
            if home and home in modules and home not in order:
                order.append(home)
    chosen, room = modules[:1], ANALYSED_BYTES
    for module in list(dict.fromkeys(order + modules))[1:]:
        with contextlib.suppress(OSError):
            room -= os.path.getsize(module.__file__ or "")
        chosen += [module] * (room >= 0)
    return chosen


def _code_of_module(module: ModuleType) -> Iterator[CodeType]:
    """Much quicker to get than its syntax tree."""
    with contextlib.suppress(Exception):
        pending = [vars(module)["__loader__"].get_code(name_of(module))]
        for code in pending:
            pending += (inner for inner in code.co_consts if isinstance(inner, CodeType))
            yield code


class Project:
    def __init__(
        self,
        module: ModuleType,
        path: str,
        roots: list[str],
        location: Code | None,
        test_files: list[str],
    ) -> None:
        self.module, self.path, self.roots, self.test_files = module, path, roots, test_files
        self.naming = Naming(module, location)
        self._namespaces: dict[str, dict[str, Any]] = {}
        self.package = sys.modules.get(name_of(module).partition(".")[0], module)
        self._folders = tuple(f"{folder}/" for folder in vars(self.package).get("__path__", ()))
        self.tree = tree_of(path)
        self._modules: tuple[int, list[ModuleType]] = 0, []  # with the number of all
        self._close: dict[int, list[ModuleType]] = {}

    def owns_file(self, path: str) -> bool:
        if path == self.path or path.startswith(self._folders):
            return True
        is_installed = "-packages/" in path or path.startswith(os.path.dirname(os.__file__))
        return not is_installed and any(path.startswith(f"{root}/") for root in self.roots)

    def owns(self, thing: Any) -> bool:
        if is_defined_in_test(thing):
            return True
        with contextlib.suppress(Exception):
            return self.owns_file(sys.modules[thing.__module__].__file__ or "")
        return False

    def is_exported(self, name: str) -> bool:
        """Where the module says what is public, a helper is tested through its callers."""
        listed = vars(self.module).get("__all__")
        if not isinstance(listed, list | tuple) or name in listed:
            return True
        entries = (vars(self.module).get(entry, self.module) for entry in listed)
        if listed and all(isinstance(entry, ModuleType) for entry in entries):
            return True  # a package's list of its modules, loaded or not, says nothing of functions
        value = vars(self.module).get(name)
        users = (vars(other).get(name) is value for other in self.modules()[1:])
        return any(users) or f">>> {name}(" in (getattr(value, "__doc__", None) or "")

    def modules(self) -> list[ModuleType]:
        """Those loaded so far, the target first."""
        if self._modules[0] != len(sys.modules):
            others = [
                module
                for _, module in sorted(sys.modules.items())
                if type(module) is ModuleType and module is not self.module
                if self.owns_file(vars(module).get("__file__") or "")
            ]
            self._modules = len(sys.modules), [self.module, *dict.fromkeys(others)]
        return self._modules[1]

    def close_modules(self) -> list[ModuleType]:
        """Those whose source is worth analysing: the target, and then its nearest imports."""
        modules = self.modules()
        if len(modules) not in self._close:
            self._close[len(modules)] = _nearest(modules)
        return self._close[len(modules)]

    def local_packages(self) -> dict[str, str]:
        """The root that each top-level name was found in, for those that need one."""
        found = {}
        for module in self.modules():
            top = name_of(module).partition(".")[0]
            for root in self.roots:
                if (module.__file__ or "").startswith((f"{root}/{top}/", f"{root}/{top}.")):
                    found[top] = root
        return found

    def namespace_of(self, thing: Any) -> dict[str, Any]:
        """The globals of its module, with the names that only type checkers and callers see."""
        name = name_of(thing) if isinstance(thing, ModuleType) else getattr(thing, "__module__", "")
        if name == self.module.__name__ and thing is not sys.modules.get(name):
            name = name_of(self.module)
        module = sys.modules.get(name, self.module)
        if name not in self._namespaces:
            namespace = self._namespaces[name] = dict(vars(module))
            for node in nodes_of(vars(module).get("__file__")):
                if isinstance(node, ast.If) and is_type_checking(node):
                    for statement in node.body:
                        run_quietly(statement, namespace)
                elif isinstance(node, Function) and module is self.module:
                    # Loading these now also saves each worker from doing it.
                    for statement in node.body:
                        if isinstance(statement, ast.Import | ast.ImportFrom):
                            run_quietly(statement, namespace)
            namespace.update(vars(module))
        return self._namespaces[name]

    def imported_names(self, module: ModuleType) -> set[str]:
        nodes = nodes_of(module.__file__)
        return {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}

    def assertions_in(self, path: str) -> list[ast.Assert]:
        return [node for node in nodes_of(path) if isinstance(node, ast.Assert)]

    @cached_property
    def own_words(self) -> set[str]:
        return _words_in(self.module)

    @cached_property
    def close_words(self) -> set[str]:
        return set().union(*map(_words_in, self.close_modules()))

    @cached_property
    def close_texts(self) -> set[str]:
        nodes = [node for module in self.close_modules() for node in nodes_of(module.__file__)]
        return {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}

    @cached_property
    def _far_code(self) -> list[CodeType]:
        far = [module for module in self.modules() if module not in self.close_modules()]
        return [code for module in far for code in _code_of_module(module)]

    @cached_property
    def words(self) -> set[str]:
        """Of all its modules."""
        names = {name for code in self._far_code for name in code.co_names}
        return self.close_words.union(*(name.split(".") for name in names))

    @cached_property
    def texts(self) -> set[str]:
        """Of all its modules."""
        constants = (constant for code in self._far_code for constant in code.co_consts)
        return self.close_texts | {constant for constant in constants if type(constant) is str}

    @cached_property
    def spelt_words(self) -> set[str]:
        """Its own words, with its keywords and its texts."""
        nodes = nodes_of(self.path)
        keywords = {node.arg for node in nodes if isinstance(node, ast.keyword) and node.arg}
        texts = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
        return self.own_words | keywords | {text.lstrip("-") for text in texts}

    def may_read(self, owner: Any, name: str) -> bool:
        """False for a global of a large project that no function near the target mentions."""
        is_small = len(self.close_modules()) == len(self.modules())
        home = owner.__name__ if type(owner) is ModuleType else getattr(owner, "__module__", "")
        is_near = is_small or home == self.module.__name__
        return is_near or name in self.own_words or name in self._words_of_close_functions

    @cached_property
    def _words_of_close_functions(self) -> set[str]:
        used = (vars(self.module).get(word) for word in self.own_words)
        things = [v for v in used if issubclass(type(v), type | FunctionType) and self.owns(v)]
        members = [m for t in things for m in (vars(t).values() if isinstance(t, type) else [t])]
        return {name for body in map(code_of, members) if body for name in body.co_names}

    def fixed_paths(self) -> tuple[str, ...]:
        """The absolute paths, and beginnings of paths, that the project spells out."""
        return tuple(text for text in self.texts if text.startswith("/") and len(text) > 3)

    def uses_sets(self) -> bool:
        """True if the order of a set could show. One that is only asked for members has none."""
        nodes = [node for module in self.close_modules() for node in nodes_of(module.__file__)]
        asked = {
            right
            for node in nodes
            if isinstance(node, ast.Compare)
            for right in (node.left, *node.comparators)
        }
        return any(_makes_set(node) and node not in asked for node in nodes)

    @cached_property
    def providers(self) -> list[Provider]:
        """Those of the libraries that its own source names."""
        return [p for p in libraries.loaded() if p.library in self.close_words]

    @cached_property
    def array_classes(self) -> list[type]:
        return [provider.array_class for provider in self.providers if provider.array_class]


def _makes_set(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):  # as in `set(names)` and `defaultdict(set)`
        is_check = getattr(node.func, "id", "") in ("isinstance", "issubclass")
        parts = [node.func, *node.args, *(keyword.value for keyword in node.keywords)]
        return not is_check and any(getattr(p, "id", "") in ("set", "frozenset") for p in parts)
    if isinstance(node, ast.BinOp):  # as in `old.keys() - new.keys()`
        views = (getattr(side, "func", None) for side in (node.left, node.right))
        return any(getattr(view, "attr", "") in ("keys", "items") for view in views)
    if isinstance(node, ast.arg) and node.annotation:  # a test may pass one
        return bool(re.search(r"[sS]et\b", ast.unparse(node.annotation)))
    return isinstance(node, ast.Set | ast.SetComp)


def run_quietly(statement: ast.stmt, namespace: dict[str, Any]) -> None:
    with contextlib.suppress(Exception, SystemExit):
        exec(compile(ast.Module([statement], []), "<analysis>", "exec"), namespace)


def look_up(node: ast.expr, namespace: dict[str, Any]) -> Any:
    """What a dotted name refers to, or None. Nothing is called."""
    if isinstance(node, ast.Name):
        return namespace.get(node.id, vars(builtins).get(node.id))
    if isinstance(node, ast.Attribute):
        owner = look_up(node.value, namespace)
        if isinstance(owner, ModuleType | type):
            with contextlib.suppress(Exception):
                return getattr(owner, node.attr)
    return None
