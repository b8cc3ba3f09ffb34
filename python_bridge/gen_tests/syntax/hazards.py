"""Fault goals: operands that make their operation fail once they reach an edge."""

import ast
import enum

from gen_tests.syntax import codes
from gen_tests.syntax.goals import GoalKind, Goals


class Hazard(enum.IntEnum):
    """As `probes/hazards.cpp` numbers them."""

    ZERO = 0
    NOT_POSITIVE = 1
    NEGATIVE = 2
    TOO_SHORT = 3  # this and the numbers after it: for the first item, the second, and so on


HAZARD_BITS = 4
DIVISIONS = (ast.Div, ast.FloorDiv, ast.Mod)
DOMAINS = {**dict.fromkeys(("log", "log2", "log10"), Hazard.NOT_POSITIVE), "sqrt": Hazard.NEGATIVE}


def add_fault_goal(node: ast.AST, goals: Goals, parents: list[int]) -> None:
    """Put a probe around the operand of `node` that can make it fail, if it has one."""

    def probed(operand: ast.expr, hazard: int) -> ast.expr:
        if isinstance(operand, ast.Constant | ast.Starred) or hazard >> HAZARD_BITS:
            return operand
        goal = goals.add(GoalKind.FAULT, node, parents)
        goals.all[goal].is_settled = True  # the search for coverage leaves it alone
        return codes.probe("hazard", goal << HAZARD_BITS | hazard, operand, at=operand)

    match node:
        case ast.BinOp(left=ast.Constant(value=str() | bytes())):
            pass  # a format
        case ast.BinOp(op=operator) if isinstance(operator, DIVISIONS):
            node.right = probed(node.right, Hazard.ZERO)
        case ast.AugAssign(op=operator) if isinstance(operator, DIVISIONS):
            node.value = probed(node.value, Hazard.ZERO)
        case ast.Subscript(slice=ast.Constant(value=int(index))):
            node.value = probed(node.value, Hazard.TOO_SHORT + index)
        case ast.Subscript(slice=ast.UnaryOp(ast.USub(), ast.Constant(value=int(back)))) if back:
            node.value = probed(node.value, Hazard.TOO_SHORT + back - 1)
        case ast.Call(ast.Name(id=name) | ast.Attribute(ast.Name(id="math"), name), [first, *_]):
            if name in DOMAINS:
                node.args[0] = probed(first, DOMAINS[name])
