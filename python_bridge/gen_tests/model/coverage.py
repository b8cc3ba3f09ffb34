"""The lines and branches of one file that some tests cover."""

from dataclasses import dataclass, field
from typing import Any, TypedDict

from gen_tests.model.report import CoverageFigures


class CoverageData(TypedDict):
    """A part of coverage.py's JSON for one file."""

    executed_lines: list[int]
    missing_lines: list[int]
    excluded_lines: list[int]
    missing_branches: list[tuple[int, int]]
    branches: int


def percent(part: float, whole: float) -> float:
    return round(100 * part / whole, 1) if whole else 100.0


@dataclass
class Coverage:
    lines: set[int] = field(default_factory=set)
    missing_lines: set[int] = field(default_factory=set)
    branches: int = 0
    missing_branches: set[tuple[int, int]] = field(default_factory=set)

    @classmethod
    def read(cls, data: CoverageData) -> "Coverage":
        missing = set(data["missing_lines"])
        lines = {*data["executed_lines"], *missing} - set(data["excluded_lines"])
        arcs = {(start, end) for start, end in data["missing_branches"]}
        return cls(lines, missing, data["branches"], arcs)

    def __or__(self, other: "Coverage") -> "Coverage":
        if not self.lines or not other.lines:
            return self if self.lines else other
        lines = self.missing_lines & other.missing_lines
        arcs = self.missing_branches & other.missing_branches
        return Coverage(self.lines, lines, self.branches, arcs)

    @property
    def total(self) -> int:
        return len(self.lines) + self.branches

    @property
    def covered(self) -> int:
        return self.total - len(self.missing_lines) - len(self.missing_branches)

    def figures(self) -> CoverageFigures:
        lines = percent(len(self.lines - self.missing_lines), len(self.lines))
        branches = percent(self.branches - len(self.missing_branches), self.branches)
        return {
            "coverage": percent(self.covered, self.total) if self.lines else 0,
            "line_coverage": lines if self.lines else 0,
            "branch_coverage": branches if self.lines else 0,
            "missing_lines": sorted(self.missing_lines),
        }

    def as_entry(self) -> dict[str, Any]:
        """The figures, for a report that adds keys of its own."""
        return dict(self.figures())
