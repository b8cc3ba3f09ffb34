"""Between objects and the marked source that names them."""

import builtins
import importlib
import re
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from gen_tests.model.marks import MARK, SUPPORT_MODULE, mark, marked

QUALIFIED_PACKAGES = {"numpy", "pandas", "requests"}


def name_of(module: ModuleType) -> str:
    """The name to import it by. Some modules rewrite `__name__`, for the sake of pickles."""
    name = getattr(vars(module).get("__spec__"), "name", "")
    return name if sys.modules.get(name) is module else module.__name__


class Naming:
    def __init__(self, target: ModuleType, location: str) -> None:
        """`location` is the source of the target's path, if tests must load it from there."""
        self._target, self._location = target, location
        self._names: dict[int, tuple[object, str | None]] = {}
        self.helpers: dict[str, str] = {}
        self.stand_ins: dict[str, Any] = {}  # what a worker uses for a mark, by its contents
        if location:
            name = name_of(target)
            self.helpers[name] = f'{name} = {SUPPORT_MODULE}.load_module("{name}", {location})'
            self.stand_ins[f":{name}"] = target

    def of_module(self, module: ModuleType) -> str:
        name = name_of(module)
        parent, _, leaf = name.rpartition(".")
        if module is self._target and self._location:
            return mark(f":{name}")
        if not parent or name.partition(".")[0] in sys.stdlib_module_names:
            return mark(f"{name}:")
        if getattr(sys.modules.get(parent), leaf, None) is module:
            return mark(f"{parent}:{leaf}")
        helper = f"{leaf}_module"  # the package has rebound the name
        self.helpers[helper] = helper + marked(f' = <<importlib:>>.import_module("{name}")')
        self.stand_ins[f":{helper}"] = module
        return mark(f":{helper}")

    def in_module(self, module: ModuleType, path: str) -> str:
        name, (first, dot, rest) = name_of(module), path.partition(".")
        if module is builtins:
            return path
        if module is self._target:
            is_qualified = bool(self._location) or first.endswith("__")
        else:
            top = name.partition(".")[0]
            is_qualified = top in sys.stdlib_module_names or top in QUALIFIED_PACKAGES
        if is_qualified:
            return f"{self.of_module(module)}.{path}"
        return mark(f"{name}:{first}") + dot + rest

    def of(self, thing: Any) -> str | None:
        """The source of a class or a function, if it can be imported."""
        if id(thing) not in self._names:
            self._names[id(thing)] = thing, self._find(thing)
        return self._names[id(thing)][1]

    def of_nearest(self, kind: type) -> str:
        """A class, or its nearest base that can be imported."""
        return next(name for base in kind.__mro__ if (name := self.of(base)))

    def _find(self, thing: Any) -> str | None:
        home, path = getattr(thing, "__module__", None), getattr(thing, "__qualname__", None)
        if isinstance(home, str) and isinstance(path, str):
            parts = home.split(".")
            packages = [".".join(parts[: n + 1]) for n in range(len(parts))]
            homes = [home] if home == name_of(self._target) else [home.lstrip("_"), *packages]
            for name in sorted(homes, key=len):
                found: Any = sys.modules.get(name)
                for part in path.split("."):
                    found = getattr(found, "__dict__", {}).get(part)
                if found is thing and all(map(str.isidentifier, name.split("."))):
                    return self.in_module(sys.modules[name], path)
        for name, value in vars(self._target).items():
            if value is thing:
                return self.in_module(self._target, name)
        return None

    def evaluate(self, source: str) -> Any:
        namespace: dict[str, Any] = {}
        return eval(self._bind(source, namespace), namespace)

    def function(self, source: str, arity: int, is_statement: bool) -> Any:
        """Compile a template whose holes become parameters."""
        holes = [f"_hole{index}" for index in range(arity)]
        return self.compile(holes, [source if is_statement else f"return {source}"])

    def compile(self, parameters: list[str], lines: list[str]) -> Callable[..., Any]:
        """A function with this marked body."""
        namespace: dict[str, Any] = {}
        body = self._bind("".join(f"\n    {line}" for line in lines), namespace)
        exec(f"def template({', '.join(parameters)}):{body}", namespace)
        function: Callable[..., Any] = namespace["template"]
        return function

    def _bind(self, source: str, namespace: dict[str, Any]) -> str:
        def variable(found: re.Match[str]) -> str:
            if found[1].startswith("$"):
                return f"_hole{found[1][1:]}"
            name = f"_name{len(namespace)}"
            namespace[name] = self._resolve(found[1])
            return name

        return MARK.sub(variable, source)

    def _resolve(self, contents: str) -> Any:
        if contents not in self.stand_ins:
            module, _, name = contents.replace("!", ":").partition(":")
            if module:
                imported = importlib.import_module(module)
                return getattr(imported, name) if name else imported
            namespace: dict[str, Any] = {"__name__": "gen_tests.helpers"}
            exec(self._bind(self.helpers[name], namespace), namespace)
            made = namespace[name]
            self.stand_ins[contents] = made() if contents.startswith("!") else made
        return self.stand_ins[contents]
