"""Writes laws as plain Hypothesis tests."""

from dataclasses import replace
from typing import Any

from gen_tests import _native
from gen_tests.model import code
from gen_tests.model.code import (
    Code,
    Syntax,
    named,
    quoted,
)
from gen_tests.model.domains import strategy
from gen_tests.model.laws import Law
from gen_tests.model.reader import template

DOCSTRING = '''"""{} for `{}`, written by gen-tests.

{}
"""
'''


def _decorator(name: str, arguments: dict[str, Any]) -> Code:
    return code.decorator(code.imported("hypothesis", name).call(**arguments))


def _as_property(law: Law) -> list[Code]:
    givens = law.givens
    return [
        _decorator("settings", {"deadline": None}),  # a busy machine is no fault
        _decorator("given", {name: strategy(domain) for name, domain in givens.items()}),
        *(_decorator("example", dict(zip(givens, row, strict=True))) for row in law.examples),
        code.function(law.name, givens, law.lines),
    ]


def counterexample(law: Law) -> list[Code]:
    """The statements that break the law."""
    assignments = map(template("_0 = _1").fill, map(named, law.givens), law.counterexample or ())
    return [*assignments, *law.lines]


def _as_finding(law: Law) -> list[Code]:
    mark = template("pytest.mark.xfail(raises=AssertionError, strict=True, reason=_0)")
    reason = f"contract in {law.function}, line {law.line}"
    return [code.decorator(mark.fill(reason)), code.function(law.name, [], counterexample(law))]


def _renamed(law: Law, clashing: list[str]) -> Law:
    variables = {named(name): named(f"{name}_") for name in clashing}
    givens = {name + "_" * (name in clashing): domain for name, domain in law.givens.items()}
    lines = [_with_variables(line, variables) for line in law.lines]
    return replace(law, givens=givens, lines=lines)


def _with_variables(part: Code, variables: dict[Code, Code]) -> Code:
    """A name that is called is the built-in, and stays."""
    if not part.parts or part.kind == Syntax.IMPORT:
        return variables.get(part, part)
    is_builtin = part.kind == Syntax.CALL and part.parts[0].kind == Syntax.NAME
    inner = [_with_variables(other, variables) for other in part.parts[is_builtin:]]
    return Code(part.kind, part.text, part.parts[:is_builtin] + inner)


def write_laws(
    laws: list[Law], module: str, context: _native.FileContext, catalog: _native.Catalog
) -> str:
    """Laws that have a counterexample are written as findings. They cannot be mixed with others."""
    if not laws:
        return ""
    title, note = "Properties", "They held on every input tried, which does not make them intended."
    write = _as_property
    if laws[0].counterexample:
        title, note = (
            "Possible faults",
            "Each test makes a call that fails although its input looks valid.",
        )
        write = _as_finding
    else:
        context.earlier_imports = {("hypothesis", "strategies"): "st"} | context.earlier_imports
    imports, text = _native.Imports(context, catalog), ""
    for law in laws:
        imports.resolve(code.block(write(law)))  # variables must avoid every imported name
    for law in laws:
        lines = write(_renamed(law, list(filter(imports.is_taken, law.givens))))
        text += "\n\n" + imports.resolve(code.block(lines)).lay_out()
    return DOCSTRING.format(title, quoted(module)[1:-1], note) + imports.preamble() + text
