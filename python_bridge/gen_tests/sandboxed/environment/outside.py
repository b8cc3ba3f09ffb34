"""Set-ups that put a fake in place of a process or the network."""

import ast
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from gen_tests.model import code
from gen_tests.model.catalog import Fit, Role, Shape, ShapeKind
from gen_tests.model.code import (
    Code,
)
from gen_tests.model.reader import template
from gen_tests.sandboxed import providers
from gen_tests.sandboxed.analysis.builder import Holes, refit
from gen_tests.sandboxed.analysis.shapes import Shapes
from gen_tests.sandboxed.environment.mocks import find_by_name
from gen_tests.sandboxed.providers.provider import Behaviour
from gen_tests.syntax.trees import nodes_of
from gen_tests.syntax.words import snake_case


def _returns(text: str, *holes: str) -> Behaviour:
    return Behaviour(template(text), holes)


def _raises(text: str, *holes: str) -> Behaviour:
    return Behaviour(template(text), holes, raises=True)


FAILS = _raises('subprocess.CalledProcessError(1, "command")')
MISSING = _raises('FileNotFoundError("command")')
TIMES_OUT = _raises('subprocess.TimeoutExpired("command", 1)')
COMPLETED = _returns("subprocess.CompletedProcess([], _0, _1, _2)", "code", "output", "errors")
SOCKETS = _returns("FakeSocket(_0)", "reply"), _raises("ConnectionRefusedError()")
COLLABORATORS: dict[str, tuple[Behaviour, ...]] = {
    "subprocess.run": (COMPLETED, FAILS, MISSING, TIMES_OUT),
    "subprocess.check_output": (_returns("_0", "output"), FAILS, MISSING),
    "subprocess.check_call": (_returns("0"), FAILS, MISSING),
    "subprocess.call": (_returns("_0", "code"), MISSING),
    "subprocess.getoutput": (_returns("_0", "body"),),
    "subprocess.Popen": (_returns("FinishedProcess(_0, _1)", "code", "output"), MISSING),
    "os.system": (_returns("_0", "code"),),
    "os.popen": (_returns("io.StringIO(_0)", "body"),),
    "urllib.request.urlopen": (
        _returns("url_response(_0, _1)", "status", "body"),
        _raises('urllib.error.URLError("unreachable")'),
        _raises('urllib.error.HTTPError("", _0, "", {}, None)', "status"),
    ),
    "socket.create_connection": SOCKETS,
    "socket.socket": SOCKETS,
    **{f"webbrowser.{verb}": (_returns("True"),) for verb in ("open", "open_new", "open_new_tab")},
}


@dataclass
class Mocked:
    name: str
    owner: Any
    attribute: str
    setups: list[int]


class StandardFakes:
    def __init__(self, shapes: Shapes) -> None:
        self._shapes, self._builder, self._project = shapes, shapes.builder, shapes.project
        shapes.project.namespace_of(shapes.project.module)  # loads what its functions import
        modules = shapes.project.close_modules()
        calls = [n for m in modules for n in nodes_of(m.__file__) if isinstance(n, ast.Call)]
        self._called = {getattr(c.func, "attr", getattr(c.func, "id", "")) for c in calls}
        self._keywords = {keyword.arg for call in calls for keyword in call.keywords}

    def standard(self) -> Iterator[Mocked]:
        collaborators = dict(COLLABORATORS)
        for provider in providers.loaded():
            collaborators |= provider.collaborators()
            for definition in provider.helpers():
                self._project.naming.add_helper(definition)
        for name, behaviours in collaborators.items():
            first, second, *rest = name.split(".")
            is_loaded = name.rpartition(".")[0] in sys.modules or providers.of_module(name)
            is_called = not self._called.isdisjoint((second, *rest))
            if is_loaded and is_called and first in self._project.close_words:
                mocked = self._find(name, "mock")
                for answer, kinds, raises in behaviours:
                    setting = code.keyword("side_effect" if raises else "return_value", answer)
                    self._add_setup(
                        mocked, setting, [(kind, self._slot(kind)) for kind in kinds], raises
                    )
                yield mocked

    def _find(self, name: str, flag: str) -> Mocked:
        """After `from x import y`, it is the importer's name that has to be patched."""
        owner, attribute = find_by_name(name, self._project, flag)
        for alias, value in vars(self._project.module).items():
            if value is getattr(owner, attribute):
                return Mocked(name, self._project.module, alias, [])
        return Mocked(name, owner, attribute, [])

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

    def _add_setup(self, mocked: Mocked, setting: Code, holes: Holes, raises: bool) -> None:
        naming, owner = self._project.naming, mocked.owner
        source = naming.of_module(owner) if isinstance(owner, ModuleType) else naming.of(owner)
        call = template("replace").call(source, mocked.attribute, setting)
        words = snake_case(mocked.attribute)
        quality = "failing" if raises else "mocked"
        details = {"name": mocked.name, "words": f"{quality}_{words}", "variable": f"mock_{words}"}
        mocked.setups.append(self._builder.template(call, holes, Role.SETUP, **details))
