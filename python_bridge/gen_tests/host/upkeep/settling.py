"""Decides which goals and mutants still need a new test."""

from dataclasses import dataclass, field
from typing import Any

from gen_tests.host.suites.measurement import Reach
from gen_tests.syntax.goals import GoalKind

CALLS_PER_TEST = 2  # a path that the user's suite takes only once is still a rare one


@dataclass
class Known:
    """What is tested already."""

    ours: Reach = field(default_factory=Reach)
    theirs: Reach = field(default_factory=Reach)
    changed: list[range] | None = None  # if set, only these lines matter
    reopens_survivors: bool = False
    is_scored: bool = True  # false if our earlier tests were not run on the mutants

    def _matters(self, line: int) -> bool:
        return self.changed is None or any(line in span for span in self.changed)

    def _fates(self, index: int) -> list[str]:
        return [r.mutants[index]["fate"] for r in (self.ours, self.theirs) if r.mutants[index:]]

    def settle(self, catalog: dict[str, Any]) -> bool:
        """Mark the catalog. False if nothing is left to search for."""
        goals, by_ours = catalog["goals"], self.ours.goals()
        reached = by_ours | self.theirs.goals()
        for index, mutant in enumerate(catalog["mutants"]):
            is_settled = not self._matters(mutant["line"])
            if not mutant["is_revision"]:
                # An earlier run hunted it, and a luckier seed is no reason to change the file.
                is_settled |= mutant["goal"] in by_ours and not self.reopens_survivors
                is_settled |= not {"killed", "not tried"}.isdisjoint(self._fates(index))
            mutant["is_settled"] = is_settled
        hunted = {goals[m["goal"]]["entry"] for m in catalog["mutants"] if not m["is_settled"]}
        for index, goal in enumerate(goals):
            goal["is_settled"] = index in reached or not self._matters(goal["line"])
            if goal["kind"] == GoalKind.BOUNDARY and (reached or self.changed is not None):
                goal["is_settled"] = goal["entry"] not in hunted
        catalog["tested_paths"] = [
            {"entry": entry, "lines": path["lines"], "tests": path["calls"] // share}
            for reach, share in ((self.ours, 1), (self.theirs, CALLS_PER_TEST))
            for path in reach.paths
            if (entry := catalog["entries"].get(str(path["line"]))) is not None
        ]
        return bool(hunted) or not all(goal["is_settled"] for goal in goals)

    def samples(self) -> dict[int, list[dict[str, str]]]:
        """Arguments that the user's tests really passed, by the first line of the function."""
        samples: dict[int, list[dict[str, str]]] = {}
        for path in self.theirs.paths:
            if path["results"]["distinct"]:
                samples.setdefault(path["line"], []).extend(path["arguments"]["samples"][:3])
        return samples

    def score(self, mutants: list[dict[str, Any]], fates: list[str]) -> dict[str, Any]:
        """The report's `mutants`, for the known tests together with new ones of these `fates`."""
        order = ["killed", "no state changed", "not seen", "not tried", "not reached"]
        real = [mutant for mutant in mutants if not mutant.get("is_revision")]
        survivors = []
        for index, mutant in enumerate(real):
            fate = min([*self._fates(index), *fates[index : index + 1], order[-1]], key=order.index)
            if fate != "killed":
                survivors.append(
                    {"line": mutant["line"], "change": mutant["change"], "reason": fate}
                )
        return {"total": len(real), "killed": len(real) - len(survivors), "survivors": survivors}
