"""Operators that drop or reorder values, so that only an input that shows something kills them.

A test of a sort on a sorted list kills most classic mutants, and still passes if the sort does
nothing. These mutants survive such a test.
"""

import ast
from collections.abc import Iterator
from itertools import pairwise

from gen_tests.syntax.mutation.sites import Site, constant, edited

# Their result is like their receiver, or like an argument, so code runs on without them.
NORMALISING_METHODS = set(
    "strip lstrip rstrip lower upper casefold title capitalize swapcase replace translate "
    "removeprefix removesuffix expandtabs zfill ljust rjust center quantize".split()
)
CASE_FOLDING = {"lower", "upper", "casefold"}
# Folding changes this word, and moves it from before the lower-case ones to after them.
MIXED_CASE_WORD = "Zebra"
NORMALISING_FUNCTIONS = {"sorted", "reversed", "abs", "fabs", "round", "floor", "ceil", "trunc"}
CLAMPS = {"min", "max"}
# The order of their arguments, or of the elements of one, makes no difference.
UNORDERED = set(
    "min max sum any all set frozenset sorted gcd lcm hypot dist isclose allclose array_equal "
    "minimum maximum add union intersection compare_digest startswith endswith hash".split()
)
# Swapping their arguments can only raise, so any test would kill the mutant.
REFLECTION = {"isinstance", "issubclass", "getattr", "setattr", "hasattr", "super", "cast"}
NOT_SWAPPED = UNORDERED | REFLECTION
# A test can seldom tell these from their defaults.
INVISIBLE_KEYWORDS = {"encoding", "timeout", "stacklevel", "flush"}
DEFAULT_KEYWORDS = {"reverse=False", "key=None", "start=0", "strict=False"}


def call_removal(site: Site) -> Iterator[ast.AST]:
    """`x.strip()`, `sorted(x)` and `max(x, 0)` become `x`. PIT calls this a naked receiver."""
    if isinstance(site.parent, ast.Expr):  # statement deletion does the same
        return
    match site.node:
        case ast.Call(ast.Attribute(receiver, method)) if method in NORMALISING_METHODS:
            kept = [receiver]
        case ast.Call(args=[first, *_]) if _callee(site.node) in NORMALISING_FUNCTIONS:
            kept = [first]
        case ast.Call(args=[first, second]) if _callee(site.node) in CLAMPS:
            kept = [first, second]
        case _:
            kept = []
    yield from filter(_is_variable, kept)


def earlier_keyword_deletion(site: Site) -> Iterator[ast.AST]:
    """`sorted(x, key=f, reverse=True)` loses `key`. A classic operator deletes the last keyword."""
    call = site.node
    # A constructor's keywords are mostly fields, which are required or asserted anyway.
    if not isinstance(call, ast.Call) or _callee(call)[:1].isupper():
        return
    for keyword in call.keywords[:-1]:
        if keyword.arg not in INVISIBLE_KEYWORDS and ast.unparse(keyword) not in DEFAULT_KEYWORDS:
            yield edited(call, keywords=[other for other in call.keywords if other is not keyword])


def slice_bound_shift(site: Site) -> Iterator[ast.AST]:
    """`x[:n]` becomes `x[:n + 1]`. A bound with a literal is left to constant replacement."""
    if not isinstance(site.node, ast.Slice):
        return
    for name in ("lower", "upper"):
        bound = getattr(site.node, name)
        if bound and not any(isinstance(part, ast.Constant) for part in ast.walk(bound)):
            shifted = ast.copy_location(ast.BinOp(bound, ast.Add(), constant(1, bound)), bound)
            yield edited(site.node, **{name: shifted})


def argument_swap(site: Site) -> Iterator[ast.AST]:
    """`f(a, b)` becomes `f(b, a)`."""
    if isinstance(site.node, ast.Call) and _callee(site.node) not in NOT_SWAPPED:
        for arguments in _swaps(site.node.args):
            yield edited(site.node, args=arguments)


def element_swap(site: Site) -> Iterator[ast.AST]:
    """`(a, b)` becomes `(b, a)`, and so for a list."""
    match site.node:
        case ast.Tuple(elements, ast.Load()) | ast.List(elements, ast.Load()):
            if _order_matters(site):
                for swapped in _swaps(elements):
                    yield edited(site.node, elts=swapped)


def clues_for(node: ast.AST, replacement: ast.AST) -> list[str]:
    """Values that tell a mutant which no longer folds case from the original."""
    is_lost = isinstance(node, ast.Call) and _foldings(replacement) < _foldings(node)
    return [MIXED_CASE_WORD] if is_lost else []


def _foldings(node: ast.AST) -> int:
    return sum(isinstance(n, ast.Attribute) and n.attr in CASE_FOLDING for n in ast.walk(node))


def _order_matters(display: Site) -> bool:
    match display.parent:
        case ast.Compare(_, [ast.In() | ast.NotIn()], [container]):
            return container is not display.node
        case ast.Call() as call:
            return _callee(call) not in NOT_SWAPPED
        case ast.ExceptHandler() | ast.For() | ast.comprehension():
            return False
    return True


def _swaps(items: list[ast.expr]) -> Iterator[list[ast.expr]]:
    """Only where two neighbours may be equal in a test, which then cannot tell them apart."""
    for index, (left, right) in enumerate(pairwise(items)):
        if _is_variable(left) and _is_variable(right) and ast.dump(left) != ast.dump(right):
            yield [*items[:index], right, left, *items[index + 2 :]]


def _is_variable(node: ast.expr) -> bool:
    """True for one value that may depend on the test's input."""
    match node:
        case ast.Constant() | ast.UnaryOp(operand=ast.Constant()):
            return False
        case ast.Starred() | ast.Lambda() | ast.Slice():
            return False
        case ast.Name(name):
            is_class_or_constant = len(name) > 1 and name.lstrip("_")[:1].isupper()
            return not is_class_or_constant and name not in ("self", "cls")
    return True


def _callee(call: ast.AST) -> str:
    match call:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""
