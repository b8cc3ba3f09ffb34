"""Writes laws as plain Hypothesis tests."""

import re
from typing import Any

from gen_tests import _native
from gen_tests.model.domains import strategy
from gen_tests.model.marks import marked, quoted

DOCSTRING = '''"""{} for `{}`, written by gen-tests.

{}
"""
'''


def _decorator(name: str, arguments: dict[str, str]) -> str:
    listed = ", ".join(f"{key}={value}" for key, value in arguments.items())
    return marked(f"@<<hypothesis:{name}>>") + f"({listed})"


def _as_property(law: dict[str, Any]) -> list[str]:
    givens = law["givens"]
    return [
        marked("@<<hypothesis:settings>>(deadline=None)"),  # a busy machine is no fault
        _decorator("given", {name: strategy(domain) for name, domain in givens.items()}),
        *(_decorator("example", dict(zip(givens, row, strict=True))) for row in law["examples"]),
        f"def {law['name']}({', '.join(givens)}):",
        *(f"    {line}" for line in law["lines"]),
    ]


def _as_finding(law: dict[str, Any]) -> list[str]:
    reason = quoted(f"contract in {law['function']}, line {law['line']}")
    values = zip(law["givens"], law["counterexample"], strict=True)
    return [
        marked("@<<pytest:>>.mark.xfail(")
        + f"raises=AssertionError, strict=True, reason={reason})",
        f"def {law['name']}():",
        *(f"    {name} = {value}" for name, value in values),
        *(f"    {line}" for line in law["lines"]),
    ]


def write_laws(
    laws: list[dict[str, Any]], module: str, context: _native.FileContext, catalog: _native.Catalog
) -> str:
    """Laws that have a counterexample are written as findings. They cannot be mixed with others."""
    if not laws:
        return ""
    title, note = "Properties", "They held on every input tried, which does not make them intended."
    write = _as_property
    if laws[0]["counterexample"]:
        title, note = (
            "Possible faults",
            "Each test makes a call that fails although its input looks valid.",
        )
        write = _as_finding
    else:
        context.earlier_imports = {("hypothesis", "strategies"): "st"} | context.earlier_imports
    imports, text = _native.Imports(context, catalog), ""
    tests = [(law, write(law)) for law in laws]
    for _, lines in tests:
        imports.resolve("".join(lines))  # variables must avoid every imported name
    for law, lines in tests:
        text += "\n\n"
        clashing = [name for name in law["givens"] if imports.is_taken(name)]
        for line in lines:
            for name in clashing:
                variable = rf'("(?:[^"\\]|\\.)*"|\x01[^\x02]*\x02)|(?<![\w.]){name}\b(?!\()'
                line = re.sub(variable, lambda found: found[1] or f"{found[0]}_", line)
            text += _native.lay_out(imports.resolve(line.lstrip()), len(line) - len(line.lstrip()))
    return DOCSTRING.format(title, quoted(module)[1:-1], note) + imports.preamble() + text
