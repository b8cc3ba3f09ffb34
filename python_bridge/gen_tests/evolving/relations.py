"""Finds an expression of a test's inputs that gives its expected values."""

import ast
import contextlib
import itertools
from collections.abc import Iterator
from typing import Any

UNARY = (
    "A", "-A", "abs(A)", "2 * A", "A * A", "len(A)", "sum(A)", "max(A)", "min(A)", "A[0]", "A[-1]",
    "sorted(A)", "A[::-1]", "list(A)", "tuple(A)", "set(A)", "str(A)", "A.upper()", "A.lower()",
    "A.strip()", "A.split()",
)  # fmt: skip
BINARY = ("A + B", "A - B", "A * B", "max(A, B)", "min(A, B)", "A[:B]", "A[B:]", "A.count(B)")


def comparisons(test: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    """The two sides of each assertion of equality."""
    for node in ast.walk(test):
        match node:
            case ast.Assert(ast.Compare(left, [ast.Eq()], [right])):
                yield left, right
            case ast.Call(ast.Attribute(attr=name), [left, right, *_]):
                if name.startswith("assert") and name.endswith("Equal") and "Not" not in name:
                    yield from [(left, right)] * (
                        not name.startswith(("assertLess", "assertGreater"))
                    )


def find_relation(
    inputs: list[str], rows: list[dict[str, Any]], expected: list[Any], call: str
) -> str | None:
    """It must differ from `call`, or the test would compare that with itself."""
    for templates, arity in ((UNARY, 1), (BINARY, 2)):
        for template, names in itertools.product(templates, itertools.permutations(inputs, arity)):
            relation = template.translate(dict(zip(map(ord, "AB"), names, strict=False)))
            with contextlib.suppress(Exception):
                is_huge = "*" in template and any(
                    type(row[n]) not in (int, float) for row in rows for n in names
                )
                if (
                    not is_huge
                    and relation != call
                    and [eval(relation, {}, row) for row in rows] == expected
                ):
                    return relation
    return None
