"""Words for the outcomes of a condition, from which tests get their names."""

import ast
import re

LONGEST_LABEL = 44
RELATIONS: dict[type[ast.cmpop], tuple[str, str]] = {
    ast.Lt: ("is_below", "is_at_least"),
    ast.LtE: ("is_at_most", "exceeds"),
    ast.Gt: ("exceeds", "is_at_most"),
    ast.GtE: ("is_at_least", "is_below"),
    ast.Eq: ("is", "is_not"),
    ast.NotEq: ("is_not", "is"),
    ast.Is: ("is", "is_not"),
    ast.IsNot: ("is_not", "is"),
    ast.In: ("is_in", "is_not_in"),
    ast.NotIn: ("is_not_in", "is_in"),
}
SIGNS = dict(
    zip(
        ["", *" \n.,-/:#*+=<>_@!%'\"~\\"],
        (
            "empty space newline dot comma dash slash colon hash star plus equals less "
            "greater underscore at bang percent quote quote tilde backslash"
        ).split(),
        strict=True,
    )
)
ARITHMETIC = {ast.Add: "plus", ast.Sub: "minus", ast.Mult: "times", ast.Mod: "mod"}
SENTINEL = re.compile(r"no_default|not_set|not_given|unset|missing|marker|sentinel|undefined")
VAGUE = {"all", "any", "value", "val", "result", "res", "ret", "tmp"}
TRANSPARENT = {"strip", "lstrip", "rstrip", "lower", "upper", "abs", "str", "int", "float", "bool"}


def snake_case(text: str) -> str:
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", text)
    return re.sub(r"[^a-z0-9]+", "_", spaced.lower()).strip("_")


def words(node: ast.expr) -> str:
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.NamedExpr(ast.Name(id=name)):
            return snake_case(name)
        case ast.Constant(value=str(text)):
            signs = "_".join(SIGNS.get(sign, "") for sign in text[:2] or [""])
            return snake_case(text[:20]) or signs.strip("_") or "text"
        case ast.Constant(value=value):
            return snake_case(str(value)[:20])
        case ast.UnaryOp(ast.USub(), operand):
            return f"minus_{words(operand)}"
        case ast.Subscript(slice=ast.Constant(value=str()) as key):
            return words(key)
        case ast.Subscript(value=inner) | ast.Await(value=inner) | ast.UnaryOp(operand=inner):
            return words(inner)
        case ast.BinOp(left, operator, right) if type(operator) in ARITHMETIC:
            both = f"{words(left)}_{ARITHMETIC[type(operator)]}_{words(right)}"
            return both if len(both) < 24 else both[:24].rpartition("_")[0]
        case ast.BinOp(left=inner):
            return words(inner)
        case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items) if items:
            return "_or_".join(map(words, items[:2]))
        case ast.Call():
            return _call_words(node)
    return "value"


def _call_words(call: ast.Call) -> str:
    name = words(call.func)
    subject = call.func.value if isinstance(call.func, ast.Attribute) else None
    first = call.args[0] if call.args else None
    if name == "len" and first:
        return f"{words(first)}_length"
    if name in TRANSPARENT and (inner := subject or first):
        return words(inner)
    if name in ("get", "getenv", "group") and isinstance(first, ast.Constant):
        return words(first) if isinstance(first.value, str) else name
    return name


def _short(*labels: str) -> tuple[str, ...]:
    return tuple(label if len(label) <= LONGEST_LABEL else "" for label in labels)


def of_comparison(left: ast.expr, operator: ast.cmpop, right: ast.expr) -> tuple[str, ...]:
    """For true, for false, and for equal operands."""
    relations = (*RELATIONS[type(operator)], "equals")
    first, second = words(left), words(right)
    if isinstance(operator, ast.Is | ast.IsNot | ast.Eq | ast.NotEq) and SENTINEL.fullmatch(second):
        return _short(*(f"{first}_is_{'omitted' if r == 'is' else 'given'}" for r in relations))
    second = f"other_{second}" if first == second else second
    return _short(*(f"{first}_{relation}_{second}" for relation in relations))


def of_truth(node: ast.expr) -> tuple[str, ...]:
    """For true and for false."""
    match node:
        case ast.Call(ast.Name(id="isinstance" | "issubclass"), [subject, kind]):
            if words(subject) == words(kind):
                return _short(*(f"{words(subject)}_has_{w}_type" for w in ("right", "wrong")))
            return of_comparison(subject, ast.Is(), kind)[:2]
        case ast.Call(ast.Name(id="hasattr"), [subject, name]):
            return _short(*(f"{words(subject)}_{has}_{words(name)}" for has in ("has", "lacks")))
        case ast.Call(ast.Attribute(subject, "startswith" | "endswith" as method), [affix, *_]):
            verb = method.removesuffix("swith")
            verbs = (f"{verb}s", f"does_not_{verb}")
            return _short(*(f"{words(subject)}_{v}_with_{words(affix)}" for v in verbs))
        case ast.Call(ast.Attribute(subject, method), []) if method.startswith("is"):
            quality = snake_case(method[2:])
            return _short(*(f"{words(subject)}_{verb}_{quality}" for verb in ("is", "is_not")))
    flag = words(node)
    if flag in ("match", "fullmatch", "search"):
        return "it_matches", "it_does_not_match"
    says_nothing = len(flag) < 3 or flag in VAGUE
    return ("", "") if says_nothing else _short(flag, f"not_{flag}")
