"""Tells whether a mutant would change any value, by watching the original code run.

A watch that sees a difference marks the test as forbidden, which the engine reads as a yes.
"""

import ast
import builtins
import operator
from collections.abc import Callable
from typing import Any

from gen_tests import _native
from gen_tests.syntax.codes import ORDERINGS

# With these right operands, an operator and its replacement agree.
NEUTRAL = {ast.Add: 0, ast.Sub: 0, ast.LShift: 0, ast.RShift: 0, ast.Mult: 1, ast.Div: 1}


def _unless_equal(value: Any, neutral: Any) -> Any:
    if not (value is neutral or (isinstance(value, int | float) and value == neutral)):
        _native.forbid()
    return value


def _ordering(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def method(self: Any, right: Any) -> Any:
        _unless_equal(self.left == right, False)
        return compare(self.left, right)

    return method


class _IfEqual:
    """`<` and `<=` differ only for equal operands."""

    def __init__(self, left: Any) -> None:
        self.left = left

    __lt__, __le__ = _ordering(operator.lt), _ordering(operator.le)
    __gt__, __ge__ = _ordering(operator.gt), _ordering(operator.ge)


def install_watches() -> None:
    vars(builtins).update(__gen_tests_unless__=_unless_equal, __gen_tests_if_equal__=_IfEqual)


def _call(name: str, watched: ast.expr, *constants: Any) -> ast.expr:
    function = ast.Name(f"__gen_tests_{name}__", ast.Load())
    call = ast.Call(function, [watched, *map(ast.Constant, constants)], [])
    return ast.fix_missing_locations(ast.copy_location(call, watched))


def watch_for(node: ast.AST, field: str) -> tuple[str, ast.expr] | None:
    """A field of the mutant's node and its watched form. None if any run is taken to differ."""
    match node, field:
        case ast.Compare(left, [comparison]), "ops" if isinstance(comparison, ORDERINGS):
            return "left", _call("if_equal", left)
        case ast.BinOp(op=op, right=right), "op" if type(op) in NEUTRAL:
            return "right", _call("unless", right, NEUTRAL[type(op)])
        case ast.AugAssign(op=op, value=right), "op" if type(op) in NEUTRAL:
            return "value", _call("unless", right, NEUTRAL[type(op)])
        case ast.Return(ast.expr() as value) | ast.Assign(value=value), "value":
            return "value", _call("unless", value, None)
    return None
