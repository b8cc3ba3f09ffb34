"""The errors that a double may raise: those that the code catches, built by their constructors."""

import inspect
from typing import TYPE_CHECKING, Any

from gen_tests.model import code
from gen_tests.model.catalog import Role, Shape, ShapeKind
from gen_tests.model.cpython import signature_of
from gen_tests.sandboxed.analysis.project import code_of
from gen_tests.sandboxed.analysis.usage import Evidence, Handler
from gen_tests.syntax.words import snake_case

if TYPE_CHECKING:
    from gen_tests.sandboxed.analysis.shapes import Shapes

MESSAGE = "failed"


def shapes_of(handler: Handler, shapes: "Shapes") -> list[Shape]:
    found = []
    for caught in handler.classes:
        kind = RuntimeError if caught in (Exception, BaseException) else caught
        is_error = isinstance(kind, type) and issubclass(kind, Exception)
        if is_error and (source := shapes.builder.naming.of(kind)):
            holes = _holes(kind, handler.evidence, shapes)
            call = source.call(*(map(code.hole, range(len(holes))) if holes else _message(kind)))
            words = snake_case(kind.__name__)
            target = shapes.builder.template(call, holes, Role.BUILDER, words=words)
            found.append(Shape(ShapeKind.RECIPE, target=target))
    return found


def _parameters(kind: Any) -> list[inspect.Parameter] | None:
    signature = signature_of(kind.__init__) if code_of(kind.__init__) else None
    return list(signature.parameters.values())[1:] if signature else None


def _message(kind: type) -> list[str]:
    parameters = _parameters(kind)
    return [] if parameters == [] else [MESSAGE]


def _holes(kind: Any, used: Evidence, shapes: "Shapes") -> list[tuple[str, int]]:
    """A field that the handler looks into gets what the handler looks for."""
    required = [
        parameter
        for parameter in _parameters(kind) or ()
        if parameter.default is parameter.empty and parameter.kind < parameter.VAR_POSITIONAL
    ]
    return [
        (p.name, shapes.guesses.slot_of(used.attributes[p.name], -1))
        if p.name in used.attributes and not used.attributes[p.name].is_empty()
        else (p.name, p.slot)
        for p in shapes.parameters(kind.__init__, required, kind)
    ]
