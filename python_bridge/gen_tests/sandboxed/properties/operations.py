"""The callables of a module that may get properties: those that show no sign of an effect."""

import ast
import contextlib
import inspect
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from gen_tests.model import code
from gen_tests.model.catalog import Form, Passing, Role
from gen_tests.model.code import (
    Code,
    Syntax,
    literal,
    named,
)
from gen_tests.model.cpython import signature_of
from gen_tests.model.domains import Domain
from gen_tests.sandboxed import providers
from gen_tests.sandboxed.analysis.project import Project, code_of, definition_of, look_up

MOST_OPTIONAL = 3
MOST_FOLLOWED = 600
GENERATED = ("<string>", "<attrs")  # the files of methods that a decorator wrote
EFFECTS = {
    *"open print input exec eval os sys io subprocess socket shutil pathlib Path tempfile".split(),
    *"random secrets uuid4 sleep now utcnow today monotonic perf_counter environ getenv".split(),
    *"urllib urlopen requests httpx sqlite3 logging logger threading asyncio signal".split(),
    *"write write_text write_bytes read_text unlink mkdir rmdir touch save savetxt to_csv".split(),
}
HARMLESS_HOMES = {
    *"builtins abc base64 binascii bisect calendar collections contextlib copy dataclasses".split(),
    *"datetime decimal enum fractions functools gettext hashlib heapq html itertools json".split(),
    *"math numbers operator re statistics string struct textwrap types typing".split(),
    *"unicodedata zlib cmath warnings".split(),
}


@dataclass
class Operation:
    name: str
    words: str
    template: Code  # its call, with a hole for each parameter
    parameters: list[str]
    keywords: list[str]  # for each, its name if it is passed by that
    defaults: dict[str, Code]
    names: list[str]  # of the variables for them
    function: Any
    owner: type | None  # for a method or a constructor
    is_method: bool
    is_hinted: list[bool]
    reach: set[int]  # the first lines of the module's functions that it may run
    domains: list[Domain] = field(default_factory=list)  # on which it always returns
    widest: list[Domain] = field(default_factory=list)
    ordered: tuple[str, ...] = ()  # two variables, of which the first must not exceed the second
    examples: list[list[Code]] = field(default_factory=list)  # the search's inputs
    boundaries: int = 0  # how many of those, at the front, are in written tests

    def as_domain(self) -> Domain:
        """For a constructor, the objects that it makes."""
        pairs = list(zip(self.keywords, self.domains, strict=True))
        keywords = {keyword: domain for keyword, domain in pairs if keyword}
        return ["builds", self.template.parts[0], [d for k, d in pairs if not k], keywords]

    @property
    def is_drained(self) -> bool:
        """True if it returns an iterator, whose items are listed."""
        return self.template.kind == Syntax.CALL and self.template.parts[0] == named("list")

    @property
    def is_method_call(self) -> bool:
        return self.template.kind == Syntax.CALL and self.template.parts[0].parts == [code.hole(0)]

    def call(self, /, **replaced: Code | None) -> Code:
        """With its variables as arguments. One that is replaced by None is left out."""
        sources = [replaced.get(name, named(name)) or code.OMITTED for name in self.names]
        return _without_omitted(self.template.fill(*sources))


def _without_omitted(call: Code) -> Code:
    if call.kind != Syntax.CALL:
        return call
    callee, *arguments = call.parts
    given = [a for a in arguments if code.OMITTED not in (a, *a.parts[: a.kind == Syntax.KEYWORD])]
    return callee.call(*map(_without_omitted, given))


Member = tuple[Any, type | None]  # something callable, and the class that it was found on


def _origin(member: Any) -> str:
    return str(getattr(member, "__module__", None) or "builtins").partition(".")[0]


def _is_known_pure(member: Any, project: Project) -> bool:
    origin = _origin(member)
    is_harmless = origin.lstrip("_") in HARMLESS_HOMES or getattr(
        providers.of_module(origin), "is_pure", False
    )
    return not callable(getattr(member, "__func__", member)) or (
        is_harmless and not project.owns(member)
    )


def _used_by_class(kind: type) -> list[Member] | None:
    """None for a standard class that is written in C."""
    init, new = (inspect.getattr_static(kind, name) for name in ("__init__", "__new__"))
    is_native = new is not object.__new__ and type(new) is not staticmethod
    return (
        None
        if is_native and _origin(kind) in sys.stdlib_module_names
        else [(init, kind), (new, kind)]
    )


def _used_by_function(function: Any, owner: type | None, project: Project) -> list[Member] | None:
    """None if it has no source, or shows a sign of an effect."""
    body, node = code_of(function), definition_of(function)
    if body and body.co_filename.startswith(GENERATED):
        return []
    if body is None or node is None or isinstance(node, ast.AsyncFunctionDef):
        return None
    namespace = project.namespace_of(getattr(function, "__func__", function))
    used: list[Member] = []
    for part in (part for statement in node.body for part in ast.walk(statement)):
        word = getattr(part, "id", getattr(part, "attr", ""))
        if word in EFFECTS or isinstance(part, ast.Global):
            return None
        if isinstance(part, ast.Name | ast.Attribute) and word not in body.co_varnames:
            found = look_up(part, namespace)
            used.append((found, found if isinstance(found, type) else None))
        if isinstance(part, ast.Attribute):
            # On anything but `self`, it could be the method of any class in sight.
            homes = [c for c in namespace.values() if isinstance(c, type) and project.owns(c)]
            homes = [owner] if owner and getattr(part.value, "id", "") == "self" else homes
            used += [(inspect.getattr_static(home, word, None), home) for home in homes]
    return used


def reach_if_pure(function: Any, owner: type | None, project: Project) -> set[int] | None:
    """The first lines of the module's functions that it may run. Any doubt gives None."""
    pending: list[Member] = [(function, owner)]
    seen, lines = set(), set()
    while pending:
        member, kind = pending.pop()
        member = getattr(member, "fget", member)
        if id(member) in seen:
            continue
        seen.add(id(member))
        if _is_known_pure(member, project):
            continue
        used = (
            _used_by_class(member)
            if isinstance(member, type)
            else _used_by_function(member, kind, project)
        )
        if used is None or len(seen) > MOST_FOLLOWED:
            return None
        pending += used
        if (body := code_of(member)) and body.co_filename == project.path:
            lines.add(body.co_firstlineno)
    return lines


def find_operations(project: Project, callables: list[dict[str, Any]]) -> Iterator[Operation]:
    for record in callables:
        forms = (Form.FUNCTION, Form.METHOD, Form.EXPRESSION)
        if record["role"] != Role.TARGET or record["form"] not in forms:
            continue
        owner, function = None, project.module
        with contextlib.suppress(AttributeError):
            for part in record["name"].split("."):
                owner, function = function, inspect.getattr_static(function, part)
            owner = function if isinstance(function, type) else owner
            kind = owner if isinstance(owner, type) else None
            if (reach := reach_if_pure(function, kind, project)) is not None:
                yield _operation(record, function, kind, reach)


def _varied(record: dict[str, Any], function: Any) -> tuple[list[dict[str, Any]], dict[str, Code]]:
    """The required parameters and a few optional ones, and the defaults of those."""
    given = [p for p in record["parameters"] if p["passing"] <= Passing.KEYWORD]
    signature = signature_of(function) if any(p["optional"] for p in given) else None
    defaults = {
        name: literal(parameter.default)
        for name, parameter in (signature.parameters.items() if signature else ())
        if type(parameter.default) in (int, float)
    }
    optional = [p for p in given if p["optional"]]
    numbers = [p for p in optional if p["name"] in defaults][:MOST_OPTIONAL]
    required = [p for p in given if not p["optional"]]
    return required + numbers or optional[:1], defaults


def _operation(
    record: dict[str, Any], function: Any, owner: type | None, reach: set[int]
) -> Operation:
    given, defaults = _varied(record, getattr(function, "__func__", function))
    keywords = [p["name"] * (p["passing"] == Passing.KEYWORD or p["optional"]) for p in given]
    keywords = [
        k * (p["passing"] != Passing.POSITIONAL) for k, p in zip(keywords, given, strict=True)
    ]
    holes = [code.keyword(word, code.hole(index)) for index, word in enumerate(keywords)]
    source = record["source"]
    if record["form"] != Form.EXPRESSION:
        callee = holes.pop(0).dot(source.text) if record["form"] == Form.METHOD else source
        source = callee.call(*holes)
    parameters = [parameter["name"] for parameter in given]
    names = [record["receiver_name"], *parameters[1:]] if record["has_receiver"] else parameters
    names = [f"{name}_" if name in names[:i] else name for i, name in enumerate(names)]
    return Operation(
        name=record["name"],
        words=record["words"],
        template=source,
        parameters=parameters,
        keywords=keywords,
        defaults=defaults,
        names=names,
        function=function,
        owner=owner,
        is_method=record["has_receiver"],
        is_hinted=[parameter["is_hinted"] for parameter in given],
        reach=reach,
    )
