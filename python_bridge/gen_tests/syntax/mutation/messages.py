"""Recognises code that only words an error, a warning or a log line."""

import ast

LOG_METHODS = {"debug", "info", "warn", "warning", "error", "exception", "critical", "log"}
LOGGER_ENDINGS = ("log", "logger", "logging", "warnings")


def is_message(node: ast.AST) -> bool:
    """True for a statement that logs or warns."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(receiver, method))) if method in LOG_METHODS:
            name = ast.unparse(receiver).lower()
            return name.endswith(LOGGER_ENDINGS) or "getlogger(" in name
        case ast.Expr(ast.Call(ast.Name("warn"))):
            return True
    return False


def message_nodes(function: ast.AST) -> set[ast.AST]:
    """The expressions within messages, and within variables that only messages read."""
    nodes = list(ast.walk(function))
    found: set[ast.AST] = set()
    for node in nodes:
        if isinstance(node, ast.Raise) or is_message(node):
            found |= _expressions_in(node)
        elif isinstance(node, ast.Assert) and node.msg:
            found |= _expressions_in(node.msg)
    reads = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
    read_elsewhere = {name.id for name in reads if name not in found}
    only_in_messages = {name.id for name in reads} - read_elsewhere
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], value) if name in only_in_messages:
                found |= _expressions_in(value)
    return found


def _expressions_in(node: ast.AST) -> set[ast.AST]:
    return {part for part in ast.walk(node) if isinstance(part, ast.expr)}
