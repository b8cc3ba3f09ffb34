"""A probe before each statement of each function, and the control dependence between goals.

Each method takes the goals through which control arrives, and returns those through which it
leaves. Code that nothing leads to gets no goals.
"""

import ast

from gen_tests.syntax import codes
from gen_tests.syntax.exclusions import Exclusions
from gen_tests.syntax.expressions import Expressions
from gen_tests.syntax.goals import GoalKind, Goals
from gen_tests.syntax.nodes import Function, does_nothing, first_line

JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)


def instrument(tree: ast.Module, exclusions: Exclusions, boundaries: bool = True) -> Goals:
    """Rewrite `tree` in place."""
    instrumenter = _Instrumenter(exclusions, boundaries)
    instrumenter.definitions(tree, "", [])
    ast.fix_missing_locations(tree)
    return instrumenter.goals


class _Instrumenter:
    def __init__(self, exclusions: Exclusions, boundaries: bool) -> None:
        self.goals = Goals()
        self._exclusions = exclusions
        self._expressions = Expressions(self.goals, boundaries)
        self._breaks: list[int] = []

    def definitions(self, scope: ast.AST, prefix: str, parents: list[int]) -> None:
        """Find the functions in a module or a class, whose own statements run on import."""
        for node in ast.iter_child_nodes(scope):
            if isinstance(node, ast.stmt) and self._exclusions.covers(node):
                self.definitions(ast.Module(getattr(node, "orelse", []), []), prefix, parents)
            elif isinstance(node, Function):
                name = prefix + node.name
                is_helper = node.name.startswith("_") and not node.name.endswith("__")
                if parents or is_helper or self._exclusions.is_wanted(name):
                    self._function(node, parents, name)
            elif isinstance(node, ast.ClassDef):
                self.definitions(node, f"{prefix}{node.name}.", parents)
            elif not isinstance(node, ast.expr):
                self.definitions(node, prefix, parents)

    def _function(self, node: Function, parents: list[int], name: str) -> None:
        live = (s for s in node.body if not does_nothing(s) and not self._exclusions.covers(s))
        if self._exclusions.is_excluded(name) or not any(live):
            return
        outer, self.goals.entry = self.goals.entry, len(self.goals.all)
        self.goals.entry_of_function[first_line(node)] = self.goals.entry
        self._block(node.body, parents, is_start=True)
        self.goals.entry = outer

    def _block(
        self, body: list[ast.stmt], arriving: list[int], is_start: bool = False
    ) -> list[int]:
        probed: list[ast.stmt] = []
        for node in body:
            if does_nothing(node) or not (arriving or is_start):
                pass
            elif self._exclusions.covers(node):
                if isinstance(node, ast.If) and not is_start:
                    arriving = self._else(node, arriving) or arriving
            else:
                goal = self.goals.add(GoalKind.STATEMENT, node, arriving)
                self.goals.of_statement[node.lineno, node.col_offset] = goal
                probed.append(codes.hit(goal, node))
                can_jump = any(isinstance(inner, JUMPS) for inner in ast.walk(node))
                leaving = self._statement(node, [goal])
                arriving = [goal] if leaving and not can_jump else leaving
                is_start = False
            probed.append(node)
        body[:] = probed
        return arriving

    def _else(self, node: ast.If, arriving: list[int]) -> list[int]:
        if node.orelse:
            between = (node.body[-1].end_lineno or 0) + 1, node.orelse[0].lineno - 1
            if self._exclusions.has_pragma(*between):
                return arriving
        return self._block(node.orelse, arriving)

    def _statement(self, node: ast.stmt, here: list[int]) -> list[int]:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self.definitions(ast.Module([node], []), "<local>.", here)
            case ast.If():
                node.test, if_true, if_false = self._expressions.test(node.test, here)
                return self._block(node.body, if_true) + self._else(node, if_false)
            case ast.While() | ast.For() | ast.AsyncFor():
                return self._loop(node, here)
            case ast.Assert():
                node.test, if_true, _ = self._expressions.test(node.test, here)
                return if_true
            case ast.Match():
                return self._match(node, here)
            case ast.With() | ast.AsyncWith():
                self._expressions.inside(node, here)
                return self._block(node.body, here) or here
            case _ if hasattr(node, "handlers"):
                return self._try(node, here)  # type: ignore[arg-type]
            case _ if not hasattr(node, "type_params"):
                self._expressions.inside(node, here)
        if isinstance(node, ast.Break):
            self._breaks += here
        return [] if isinstance(node, JUMPS) else here

    def _loop(self, node: ast.While | ast.For | ast.AsyncFor, here: list[int]) -> list[int]:
        outer_breaks, self._breaks = self._breaks, []
        if isinstance(node, ast.While):
            node.test, entering, exhausted = self._expressions.test(node.test, here)
        else:
            node.iter, entering = self._expressions.value(node.iter, here), here
            exhausted = [self.goals.add(GoalKind.BRANCH, node, here, "the loop never runs out")]
        self._block(node.body, entering)
        breaks, self._breaks = self._breaks, outer_breaks
        leaving = self._block(node.orelse, exhausted)
        if not isinstance(node, ast.While):
            node.orelse.insert(0, codes.hit(exhausted[0], node))
        return leaving + breaks

    def _try(self, node: ast.Try, here: list[int]) -> list[int]:
        leaving = self._block(node.orelse, self._block(node.body, here))
        for handler in node.handlers:
            if self._exclusions.covers(handler):
                leaving = leaving or here
                continue
            leaving = leaving + self._block(handler.body, here)
        return leaving if self._block(node.finalbody, here) else []

    def _match(self, node: ast.Match, here: list[int]) -> list[int]:
        node.subject = self._expressions.value(node.subject, here)
        leaving = []
        for case in node.cases:
            if self._exclusions.has_pragma(case.pattern.lineno, case.pattern.lineno):
                continue
            matching = here
            if case.guard:
                case.guard, matching, _ = self._expressions.test(case.guard, here)
            leaving += self._block(case.body, matching)
        if node.cases[-1].guard or not _is_irrefutable(node.cases[-1].pattern):
            goal = self.goals.add(GoalKind.BRANCH, node, here, "some case always matches")
            node.cases.append(_otherwise(goal, node.cases[-1].pattern))
            leaving.append(goal)
        return leaving


def _is_irrefutable(pattern: ast.pattern) -> bool:
    if isinstance(pattern, ast.MatchOr):
        return any(map(_is_irrefutable, pattern.patterns))
    if isinstance(pattern, ast.MatchAs):
        return pattern.pattern is None or _is_irrefutable(pattern.pattern)
    return False


def _otherwise(goal: int, last: ast.pattern) -> ast.match_case:
    """On the line of the last pattern, so that a tracer sees no line that it would not have."""
    probe = codes.hit(goal, ast.copy_location(ast.Pass(), last))
    return ast.match_case(ast.copy_location(ast.MatchAs(), last), None, [probe])
