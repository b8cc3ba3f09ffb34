"""What a mutation operator is given, and what it gives back."""

import ast
import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from gen_tests.syntax.nodes import Function


@dataclass(frozen=True)
class Site:
    """A node that may be mutated."""

    node: ast.AST
    parent: ast.AST
    function_that_starts_here: Function | None = None  # if the node is its first live statement
    function: Function | None = None  # the innermost one around the node


# Yields the nodes that may stand in place of the site's, one for each mutant.
Operator = Callable[[Site], Iterator[ast.AST]]


def edited(node: ast.AST, **fields: Any) -> ast.AST:
    """A copy with other values in these fields. It shares the rest with `node`."""
    other = copy.copy(node)
    for name, value in fields.items():
        setattr(other, name, value)
    return other


def constant(value: Any, at: ast.AST) -> ast.Constant:
    return ast.copy_location(ast.Constant(value), at)
