"""The goals of a module, in the order in which they are found."""

import ast
from dataclasses import dataclass, field

from gen_tests._native import GoalKind as GoalKind
from gen_tests.model.module_catalog import Goal

MOST_PARENTS = 8


@dataclass
class Goals:
    all: list[Goal] = field(default_factory=list)
    of_statement: dict[tuple[int, int], int] = field(default_factory=dict)
    entry_of_function: dict[int, int] = field(default_factory=dict)  # by first line
    entry: int = 0  # of the function that is being instrumented

    def at(self, statement: ast.stmt) -> int:
        """-1 for a statement that is no goal."""
        return self.of_statement.get((statement.lineno, statement.col_offset), -1)

    def add(self, kind: GoalKind, at: ast.AST, parents: list[int], condition: str = "") -> int:
        line = getattr(at, "lineno", 0)
        self.all.append(Goal(kind, line, self.entry, parents[-MOST_PARENTS:], condition))
        return len(self.all) - 1
