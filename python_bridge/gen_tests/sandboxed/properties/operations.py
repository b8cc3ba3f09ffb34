"""The callables of a module that may get properties: those that show no sign of an effect."""

import ast
import contextlib
import inspect
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from gen_tests.model.catalog import Form, Passing, Role
from gen_tests.model.cpython import signature_of
from gen_tests.model.domains import Domain
from gen_tests.model.marks import MARK, mark
from gen_tests.sandboxed.analysis.project import Project, code_of, definition_of, look_up

MOST_OPTIONAL = 3
MOST_FOLLOWED = 600
EFFECTS = {
    *"open print input exec eval os sys io subprocess socket shutil pathlib Path tempfile".split(),
    *"random secrets uuid4 sleep now utcnow today monotonic perf_counter environ getenv".split(),
    *"urllib urlopen requests httpx sqlite3 logging logger threading asyncio signal".split(),
    *"write write_text write_bytes read_text unlink mkdir rmdir touch save savetxt to_csv".split(),
}
HARMLESS_HOMES = {
    *"builtins abc base64 binascii bisect calendar collections contextlib copy dataclasses".split(),
    *"datetime decimal enum fractions functools gettext hashlib heapq html itertools json".split(),
    *"math numbers numpy operator re statistics string struct textwrap types typing".split(),
    *"unicodedata zlib cmath warnings".split(),
}


@dataclass
class Operation:
    name: str
    words: str
    template: str  # its call, with a hole for each parameter
    parameters: list[str]
    keywords: list[str]  # for each, its name if it is passed by that
    defaults: dict[str, str]
    names: list[str]  # of the variables for them
    function: Any
    owner: type | None  # for a method or a constructor
    is_method: bool
    is_hinted: list[bool]
    reach: set[int]  # the first lines of the module's functions that it may run
    domains: list[Domain] = field(default_factory=list)  # on which it always returns
    widest: list[Domain] = field(default_factory=list)
    ordered: tuple[str, ...] = ()  # two variables, of which the first must not exceed the second
    examples: list[list[str]] = field(default_factory=list)  # the search's inputs, as source
    boundaries: int = 0  # how many of those, at the front, are in written tests

    def as_domain(self) -> Domain:
        """For a constructor, the objects that it makes."""
        pairs = list(zip(self.keywords, self.domains, strict=True))
        named = {keyword: domain for keyword, domain in pairs if keyword}
        return ["builds", self.template.partition("(")[0], [d for k, d in pairs if not k], named]

    def call(self, **replaced: str) -> str:
        sources = [replaced.get(name, name) for name in self.names]

        def fill(found: Any) -> str:
            if not found[1].startswith("$"):
                return str(found[0])
            source = sources[int(found[1][1:])]
            is_loose = source[0] == "-" or " " in re.sub(r"\(.*\)", "", source)
            return (
                f"({source})" if is_loose and found.string[: found.start()][-1:] != "(" else source
            )

        return MARK.sub(fill, self.template)


def reach_if_pure(function: Any, owner: type | None, project: Project) -> set[int] | None:
    """Follows names through the source. Written tests run unconfined: doubt is a no."""
    pending, seen, lines = [(function, owner)], set(), set()
    while pending:
        member, kind = pending.pop()
        member = getattr(member, "fget", member)
        if id(member) in seen:
            continue
        seen.add(id(member))
        origin = str(getattr(member, "__module__", None) or "builtins").partition(".")[0]
        if not callable(getattr(member, "__func__", member)) or (
            origin.lstrip("_") in HARMLESS_HOMES and not project.owns(member)
        ):
            continue
        if len(seen) > MOST_FOLLOWED:
            return None
        if isinstance(member, type):
            makers = [inspect.getattr_static(member, name) for name in ("__init__", "__new__")]
            pending += [(maker, member) for maker in makers]
            if (
                makers[1] is not object.__new__
                and type(makers[1]) is not staticmethod
                and origin in sys.stdlib_module_names
            ):
                return None  # a class in C
        elif not (code := code_of(member)):
            return None
        elif code.co_filename != "<string>" and not code.co_filename.startswith(
            "<attrs"
        ):  # generated
            node = definition_of(member)
            if node is None or isinstance(node, ast.AsyncFunctionDef):
                return None
            lines |= {code.co_firstlineno} if code.co_filename == project.path else set()
            namespace = project.namespace_of(getattr(member, "__func__", member))
            for part in (part for statement in node.body for part in ast.walk(statement)):
                word = getattr(part, "id", getattr(part, "attr", ""))
                if word in EFFECTS or isinstance(part, ast.Global):
                    return None
                if isinstance(part, ast.Name | ast.Attribute):
                    found = look_up(part, namespace) if code.co_varnames.count(word) == 0 else None
                    pending.append((found, found if isinstance(found, type) else None))
                if isinstance(part, ast.Attribute):
                    classes = [
                        c for c in namespace.values() if isinstance(c, type) and project.owns(c)
                    ]
                    for home in [kind] if kind and ast.unparse(part.value) == "self" else classes:
                        pending.append((inspect.getattr_static(home, word, None), home))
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


def _varied(record: dict[str, Any], function: Any) -> tuple[list[dict[str, Any]], dict[str, str]]:
    """The required parameters and a few optional ones, and the source of the defaults of those."""
    given = [p for p in record["parameters"] if p["passing"] <= Passing.KEYWORD]
    signature = signature_of(function) if any(p["optional"] for p in given) else None
    defaults = {
        name: repr(parameter.default)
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
    holes = [f"{word}=" * bool(word) + mark(f"${index}") for index, word in enumerate(keywords)]
    template = record["source"]
    if record["form"] != Form.EXPRESSION:
        callee = f"{holes.pop(0)}.{template}" if record["form"] == Form.METHOD else template
        template = f"{callee}({', '.join(holes)})"
    parameters = [parameter["name"] for parameter in given]
    names = [record["receiver_name"], *parameters[1:]] if record["has_receiver"] else parameters
    names = [f"{name}_" if name in names[:i] else name for i, name in enumerate(names)]
    return Operation(
        name=record["name"],
        words=record["words"],
        template=template,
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
