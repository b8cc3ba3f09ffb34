"""Set-ups that put a mock in place of a process, the network, or a name given to `--mock`."""

import ast
import importlib
import inspect
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from gen_tests.model.catalog import Fit, Role, Shape, ShapeKind
from gen_tests.model.cpython import signature_of
from gen_tests.model.marks import mark, marked
from gen_tests.sandboxed.analysis.builder import Holes, refit
from gen_tests.sandboxed.analysis.hints import Hints
from gen_tests.sandboxed.analysis.project import Project
from gen_tests.sandboxed.analysis.shapes import Shapes
from gen_tests.syntax.labels import snake_case
from gen_tests.syntax.trees import nodes_of

FAILS = ('side_effect=<<subprocess:>>.CalledProcessError(1, "command")',)
MISSING = ('side_effect=FileNotFoundError("command")',)
TIMES_OUT = ('side_effect=<<subprocess:>>.TimeoutExpired("command", 1)',)
COMPLETED = "return_value=<<subprocess:>>.CompletedProcess([], <<$0>>, <<$1>>, <<$2>>)"
SOCKETS = (
    ("return_value=<<:FakeSocket>>(<<$0>>)", "reply"),
    ("side_effect=ConnectionRefusedError()",),
)
REQUESTS = (
    ("return_value=<<:http_response>>(<<$0>>, <<$1>>)", "status", "body"),
    ("side_effect=<<requests:>>.ConnectionError()",),
    ("side_effect=<<requests:>>.Timeout()",),
)
# For each collaborator, its behaviours: a template, and the kind of each of its holes.
COLLABORATORS: dict[str, tuple[tuple[str, ...], ...]] = {
    "subprocess.run": ((COMPLETED, "code", "output", "errors"), FAILS, MISSING, TIMES_OUT),
    "subprocess.check_output": (("return_value=<<$0>>", "output"), FAILS, MISSING),
    "subprocess.check_call": (("return_value=0",), FAILS, MISSING),
    "subprocess.call": (("return_value=<<$0>>", "code"), MISSING),
    "subprocess.getoutput": (("return_value=<<$0>>", "body"),),
    "subprocess.Popen": (
        ("return_value=<<:FinishedProcess>>(<<$0>>, <<$1>>)", "code", "output"),
        MISSING,
    ),
    "os.system": (("return_value=<<$0>>", "code"),),
    "os.popen": (("return_value=<<io:>>.StringIO(<<$0>>)", "body"),),
    "urllib.request.urlopen": (
        ("return_value=<<:url_response>>(<<$0>>, <<$1>>)", "status", "body"),
        ('side_effect=<<urllib.error:>>.URLError("unreachable")',),
        ('side_effect=<<urllib.error:>>.HTTPError("", <<$0>>, "", {}, None)', "status"),
    ),
    "socket.create_connection": SOCKETS,
    "socket.socket": SOCKETS,
    **{
        f"webbrowser.{verb}": (("return_value=True",),)
        for verb in ["open", "open_new", "open_new_tab"]
    },
    **{
        f"requests.{verb}": REQUESTS
        for verb in ["get", "post", "put", "patch", "delete", "head", "request"]
    },
    "requests.Session.request": REQUESTS,
}


class UnknownNameError(Exception):
    """A name given on the command line cannot be used."""


@dataclass
class Mocked:
    name: str
    owner: Any
    attribute: str
    setups: list[int]


def find_by_name(name: str, project: Project, flag: str) -> tuple[Any, str]:
    """The object that holds a dotted name, and the last part of that name."""
    *path, attribute = name.split(".")
    owner: Any = project.module
    for index, part in enumerate(path):
        module = ".".join(path[: index + 1])
        try:
            is_member = module not in sys.modules and hasattr(owner, part)
            owner = getattr(owner, part) if is_member else importlib.import_module(module)
        except Exception as error:
            raise UnknownNameError(f"{flag} {name}: cannot import {module} ({error})") from None
    if not callable(getattr(owner, attribute, None)):
        raise UnknownNameError(f"{flag} {name}: there is no such function or class")
    return owner, attribute


class Mocks:
    def __init__(self, shapes: Shapes) -> None:
        self._shapes, self._builder, self._project = shapes, shapes.builder, shapes.project
        shapes.project.namespace_of(shapes.project.module)  # loads what its functions import
        modules = shapes.project.close_modules()
        calls = [n for m in modules for n in nodes_of(m.__file__) if isinstance(n, ast.Call)]
        self._called = {getattr(c.func, "attr", getattr(c.func, "id", "")) for c in calls}
        self._keywords = {keyword.arg for call in calls for keyword in call.keywords}

    def standard(self) -> Iterator[Mocked]:
        for name, behaviours in COLLABORATORS.items():
            first, second, *rest = name.split(".")
            is_loaded = name.rpartition(".")[0].removesuffix(".Session") in sys.modules
            is_called = not self._called.isdisjoint((second, *rest))
            if is_loaded and is_called and first in self._project.close_words:
                mocked = self._find(name, "mock")
                for template, *kinds in behaviours:
                    self._add_setup(mocked, template, [(kind, self._slot(kind)) for kind in kinds])
                yield mocked

    def named(self, name: str) -> Mocked:
        mocked = self._find(name, "--mock")
        original = getattr(mocked.owner, mocked.attribute)
        template, holes = "return_value=<<$0>>", [("returned", self._result_slot(original))]
        if isinstance(original, type):
            used = sorted(word for word in self._called if not word.startswith("_"))
            methods = [word for word in used if inspect.isroutine(getattr(original, word, None))]
            holes = [(method, self._result_slot(getattr(original, method))) for method in methods]
            settings = (f'"return_value.{m}.return_value": <<${i}>>' for i, m in enumerate(methods))
            template = "**{" + ", ".join(settings) + "}"
        self._add_setup(mocked, template, holes)
        return mocked

    def _find(self, name: str, flag: str) -> Mocked:
        """After `from x import y`, it is the importer's name that has to be patched."""
        owner, attribute = find_by_name(name, self._project, flag)
        for alias, value in vars(self._project.module).items():
            if value is getattr(owner, attribute):
                return Mocked(name, self._project.module, alias, [])
        return Mocked(name, owner, attribute, [])

    def _result_slot(self, function: Any) -> int:
        signature = None if isinstance(function, type) else signature_of(function)
        hint = signature.return_annotation if signature else Any
        hint = Any if hint is inspect.Signature.empty else hint
        return Hints(self._shapes, self._project.namespace_of(function), None).slot_of(hint, 0)

    def _slot(self, kind: str) -> int:
        builder, recipes = self._builder, self._shapes.recipes
        is_text = not self._keywords.isdisjoint(("text", "universal_newlines", "encoding"))
        if kind == "code":
            return builder.slot([Shape(ShapeKind.INT, low=0, high=2)], [0])
        if kind == "status":
            return builder.choice(200, 201, 204, 301, 400, 401, 403, 404, 429, 500, 503)
        if kind == "errors":
            return builder.choice(*(("", "error") if is_text else (b"", b"error")))
        body = [Shape(ShapeKind.STR, weight=2), Shape(ShapeKind.LINES)]
        if "json" in self._project.own_words:
            body.append(recipes.json_text(weight=6))
        if kind == "reply" or (kind == "output" and not is_text):
            return recipes.binary
        # Nothing promises that the other side would send this, so it gives no finding.
        return builder.slot(
            refit(body, Fit.LIKELY, 1) + refit(self._shapes.json_replies, Fit.LIKELY, 6)
        )

    def _add_setup(self, mocked: Mocked, behaviour: str, holes: Holes) -> None:
        naming, owner = self._project.naming, mocked.owner
        source = naming.of_module(owner) if isinstance(owner, ModuleType) else naming.of(owner)
        call = f'{mark("!replace")}({source}, "{mocked.attribute}", {marked(behaviour)})'
        words = snake_case(mocked.attribute)
        quality = "failing" if behaviour.startswith("side_effect") else "mocked"
        details = {"name": mocked.name, "words": f"{quality}_{words}", "variable": f"mock_{words}"}
        mocked.setups.append(self._builder.template(call, holes, Role.SETUP, **details))
