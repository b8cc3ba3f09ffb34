"""Code that tells whether a mutant would change any value, while the original runs.

This is the infection condition of weak mutation. The functions that it calls are in
`sandboxed/subject/infection.py`.
"""

import ast
from typing import Any

from gen_tests.syntax.codes import ORDERINGS
from gen_tests.syntax.mutation import operators
from gen_tests.syntax.mutation.sites import Operator, edited

UNLESS_EQUAL = "__gen_tests_unless__"
IF_EQUAL = "__gen_tests_if_equal__"
# With these right operands, an operator and its replacement agree.
NEUTRAL = {ast.Add: 0, ast.Sub: 0, ast.LShift: 0, ast.RShift: 0, ast.Mult: 1, ast.Div: 1}


def watch_for(operator: Operator | None, node: ast.AST) -> ast.AST | None:
    """The watched form of `node`. None if any run is taken to differ."""
    match operator, node:
        case operators.relational_operator_replacement, ast.Compare(left, [comparison]):
            if isinstance(comparison, ORDERINGS):
                return edited(node, left=_call(IF_EQUAL, left))
        case operators.arithmetic_operator_replacement, ast.BinOp(op=op, right=right):
            if type(op) in NEUTRAL:
                return edited(node, right=_call(UNLESS_EQUAL, right, NEUTRAL[type(op)]))
        case operators.arithmetic_operator_replacement, ast.AugAssign(op=op, value=right):
            if type(op) in NEUTRAL:
                return edited(node, value=_call(UNLESS_EQUAL, right, NEUTRAL[type(op)]))
        case operators.statement_deletion, ast.Return(ast.expr() as value) | ast.Assign(_, value):
            return edited(node, value=_call(UNLESS_EQUAL, value, None))
    return None


def _call(name: str, watched: ast.expr, *constants: Any) -> ast.expr:
    call = ast.Call(ast.Name(name, ast.Load()), [watched, *map(ast.Constant, constants)], [])
    return ast.fix_missing_locations(ast.copy_location(call, watched))
