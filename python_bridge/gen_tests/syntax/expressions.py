"""Probes on conditions. Each operand is still evaluated once and in order, and truth is taken
only where Python takes it."""

import ast
from typing import NamedTuple

from gen_tests.syntax import codes
from gen_tests.syntax.goals import GoalKind, Goals
from gen_tests.syntax.hazards import add_fault_goal

KEPT_AS_WRITTEN = {"annotation", "returns", "type_params"}


class Condition(NamedTuple):
    node: ast.expr
    if_true: list[int]
    if_false: list[int]


class Expressions:
    def __init__(self, goals: Goals, boundaries: bool) -> None:
        self._goals = goals
        self._boundaries = boundaries

    def test(self, node: ast.expr, parents: list[int], keep_value: bool = False) -> Condition:
        """Instrument an expression whose truth decides what runs next."""
        match node:
            case ast.Constant(value=value):
                return Condition(node, parents if value else [], [] if value else parents)
            case ast.UnaryOp(ast.Not(), operand):
                node.operand, if_true, if_false = self.test(operand, parents, keep_value)
                return Condition(node, if_false, if_true)
            case ast.BoolOp():
                return self._junction(node, parents, keep_value, is_decided=True)
            case ast.Compare(ops=[_]):
                return self._comparison(node, parents, keep_value)
            case ast.Compare(ops=ops) if all(type(op) in codes.OPERATORS[:6] for op in ops):
                return self._chain(node, parents)
            case ast.IfExp() | ast.Compare():
                # The compiler may jump straight out of these, and a probe would take truth again.
                return Condition(self.value(node, parents), parents, parents)
        goal = self._outcomes(node, parents)
        code = codes.truth_code(goal, node)
        name = "peek" if keep_value else "truth"
        probe = codes.probe(name, code, self.value(node, parents), at=node)
        return Condition(probe, [goal], [goal + 1])

    def value(self, node: ast.expr, parents: list[int]) -> ast.expr:
        """Instrument the conditions inside an expression whose value is needed."""
        match node:
            case ast.BoolOp():
                return self._junction(node, parents, keep_value=True, is_decided=False).node
            case ast.UnaryOp(ast.Not()) | ast.Compare(ops=[_]):
                return self.test(node, parents, keep_value=True).node
            case ast.Compare(ops=ops) if all(type(op) in codes.OPERATORS[:6] for op in ops):
                return self._chain(node, parents).node
            case ast.IfExp():
                node.test, if_true, if_false = self.test(node.test, parents)
                node.body = self.value(node.body, if_true or parents)
                node.orelse = self.value(node.orelse, if_false or parents)
                return node
        self.inside(node, parents)
        return _watched(node) if isinstance(node, ast.Call) else node

    def inside(self, node: ast.AST, parents: list[int]) -> None:
        """Instrument the expressions that `node` holds, but no nested statement."""
        for name, child in ast.iter_fields(node):
            if name == "ifs":
                child[:] = [self.test(condition, parents).node for condition in child]
            elif isinstance(child, list) and name not in KEPT_AS_WRITTEN:
                child[:] = [self._child(item, parents) for item in child]
            elif name not in KEPT_AS_WRITTEN:
                setattr(node, name, self._child(child, parents))
        add_fault_goal(node, self._goals, parents)

    def _child(self, child: object, parents: list[int]) -> object:
        if isinstance(child, ast.expr):
            return self.value(child, parents)
        if isinstance(child, ast.keyword | ast.comprehension | ast.withitem):
            self.inside(child, parents)
        return child

    def _outcomes(self, node: ast.expr, parents: list[int]) -> int:
        text = ast.unparse(node)[:80]
        first = self._goals.add(GoalKind.BRANCH, node, parents, f"`{text}` is never true")
        self._goals.add(GoalKind.BRANCH, node, parents, f"`{text}` is never false")
        return first

    def _junction(
        self, node: ast.BoolOp, parents: list[int], keep_value: bool, is_decided: bool
    ) -> Condition:
        is_and = isinstance(node.op, ast.And)
        cut_short: list[int] = []
        for index, operand in enumerate(node.values):
            if index == len(node.values) - 1 and not is_decided:
                node.values[index] = self.value(operand, parents)
                break
            node.values[index], if_true, if_false = self.test(operand, parents, keep_value)
            cut_short += if_false if is_and else if_true
            parents = if_true if is_and else if_false
        return Condition(node, *((parents, cut_short) if is_and else (cut_short, parents)))

    def _link(
        self, link: ast.Compare, at: ast.expr, parents: list[int], keep_value: bool
    ) -> tuple[int, int]:
        """The first goal and the probe's code for one comparison."""
        (operator,), (right,) = link.ops, link.comparators
        goal = self._outcomes(ast.copy_location(link, at), parents)
        flags = codes.KEEPS_VALUE * keep_value
        flags |= codes.RIGHT_VARIES * (not isinstance(right, ast.Constant))
        if self._boundaries and isinstance(operator, codes.ORDERINGS):
            flags |= codes.HAS_BOUNDARIES
            self._goals.add(GoalKind.BOUNDARY, at, parents)
            self._goals.add(GoalKind.BOUNDARY, at, parents)
        return goal, codes.comparison_code(goal, operator, flags)

    def _comparison(self, node: ast.Compare, parents: list[int], keep_value: bool) -> Condition:
        goal, code = self._link(node, node, parents, keep_value)
        operands = [self.value(operand, parents) for operand in (node.left, *node.comparators)]
        return Condition(codes.probe("compare", code, *operands, at=node), [goal], [goal + 1])

    def _chain(self, node: ast.Compare, parents: list[int]) -> Condition:
        operands = [node.left, *node.comparators]
        linked, if_false = [], []
        for left, operator, right in zip(operands, node.ops, node.comparators, strict=False):
            goal, code = self._link(ast.Compare(left, [operator], [right]), node, parents, True)
            linked.append(codes.probe("link", code, self.value(left, parents), at=left))
            parents = [goal]
            if_false.append(goal + 1)
        linked.append(codes.probe("link", 0, self.value(operands[-1], parents), at=operands[-1]))
        node.left, *node.comparators = linked
        return Condition(node, parents, if_false)


def _watched(call: ast.Call) -> ast.expr:
    match call.func:
        case ast.Name(id="int" | "float" as name) | ast.Attribute(attr=name):
            is_plain = not call.keywords and not any(isinstance(a, ast.Starred) for a in call.args)
            if name in codes.WATCHED and is_plain:
                return codes.probe("watch", codes.WATCHED[name], call.func, *call.args, at=call)
    return call
