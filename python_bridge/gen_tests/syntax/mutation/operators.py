"""The classic mutation operators, with the abbreviations that Mothra and MutPy gave them."""

import ast
from collections.abc import Iterator

from gen_tests.syntax.codes import ORDERINGS
from gen_tests.syntax.mutation.sites import Site, constant, edited


def _both_ways(*pairs: tuple[type, type]) -> dict[type, type]:
    return dict(pairs) | {second: first for first, second in pairs}


RELATIONAL = _both_ways(
    (ast.Lt, ast.LtE),
    (ast.Gt, ast.GtE),
    (ast.Eq, ast.NotEq),
    (ast.Is, ast.IsNot),
    (ast.In, ast.NotIn),
)
LOGICAL = _both_ways((ast.And, ast.Or))
ARITHMETIC = _both_ways(
    (ast.Add, ast.Sub),
    (ast.Mult, ast.Div),
    (ast.BitAnd, ast.BitOr),
    (ast.LShift, ast.RShift),
    (ast.USub, ast.UAdd),
) | {ast.FloorDiv: ast.Mult, ast.Mod: ast.FloorDiv, ast.Pow: ast.Mult, ast.BitXor: ast.BitAnd}


def boundary_shift(site: Site) -> Iterator[ast.AST]:
    """`n < 10` becomes `n < 9`. Constant replacement gives the other side."""
    match site.node:
        case ast.Compare(ops=[*_, op], comparators=[*others, ast.Constant(int(limit)) as last]):
            if isinstance(op, ORDERINGS):
                yield edited(site.node, comparators=[*others, constant(limit - 1, last)])


def relational_operator_replacement(site: Site) -> Iterator[ast.AST]:
    """ROR: `a < b` becomes `a <= b`, and `a == b` becomes `a != b`."""
    if isinstance(site.node, ast.Compare):
        ops = site.node.ops
        for index, op in enumerate(ops):
            yield edited(site.node, ops=[*ops[:index], RELATIONAL[type(op)](), *ops[index + 1 :]])


def arithmetic_operator_replacement(site: Site) -> Iterator[ast.AST]:
    """AOR, with the bitwise operators: `a + b` becomes `a - b`."""
    match site.node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.UnaryOp(op=op) if type(op) in ARITHMETIC:
            yield edited(site.node, op=ARITHMETIC[type(op)]())


def logical_connector_replacement(site: Site) -> Iterator[ast.AST]:
    """LCR: `a and b` becomes `a or b`."""
    if isinstance(site.node, ast.BoolOp):
        yield edited(site.node, op=LOGICAL[type(site.node.op)]())


def constant_replacement(site: Site) -> Iterator[ast.AST]:
    """CRP: a truth value is inverted, a number grows by one, and a separator gains a letter."""
    match site.node:
        case ast.Constant(bool(truth)):
            yield edited(site.node, value=not truth)
        case ast.Constant(int(number) | float(number)):
            yield edited(site.node, value=number + 1)
        case ast.Attribute(ast.Constant(str(separator)) as text, "join"):
            yield edited(site.node, value=constant(separator + "X", text))


def conditional_operator_insertion(site: Site) -> Iterator[ast.AST]:
    """COI: `if a` becomes `if not a`. Comparisons are left to ROR."""
    match site.node:
        case ast.If(test=test) | ast.IfExp(test=test) if not isinstance(test, ast.Compare):
            yield edited(site.node, test=ast.copy_location(ast.UnaryOp(ast.Not(), test), test))


def statement_deletion(site: Site) -> Iterator[ast.AST]:
    """SDL: what a statement returns, assigns or calls becomes `None`."""
    match site.node:
        case ast.Return(value=value) | ast.Assign(value=value) | ast.Expr(value=value):
            if value and not isinstance(value, ast.Constant | ast.Yield | ast.YieldFrom):
                yield edited(site.node, value=constant(None, value))


def last_keyword_deletion(site: Site) -> Iterator[ast.AST]:
    """`f(a, b=1)` becomes `f(a)`."""
    match site.node:
        case ast.Call(keywords=[*kept, _]):
            yield edited(site.node, keywords=kept)
