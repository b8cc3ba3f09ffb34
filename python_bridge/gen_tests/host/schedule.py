"""Shares the modules between CI jobs, and a total budget between the modules."""

import math
import re
import threading
import time

from gen_tests import _native
from gen_tests.errors import UserError
from gen_tests.host.targets import Target

SEARCH_SHARE = 0.55  # the rest of a module's time goes to importing, finishing and checking
SHORTEST_SEARCH = 0.5
STRETCH = 2
PLATEAU = 100_000


def weight_of(target: Target) -> float:
    return math.sqrt(target.path.stat().st_size + 1)


def shard_of(targets: list[Target], shard: str) -> list[Target]:
    """Every job computes the same split, of about equal weights."""
    found = re.fullmatch(r"(\d{1,4})/(\d{1,4})", shard.strip() or "1/1")
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise UserError(f"'shard' must be like 2/4, counting from 1, not '{shard}'")
    loads, mine = [0.0] * int(found[2]), set()
    for target in sorted(targets, key=lambda target: (-weight_of(target), target.name)):
        lightest = loads.index(min(loads))
        loads[lightest] += weight_of(target)
        mine |= {target} if lightest + 1 == int(found[1]) else set()
    return [target for target in targets if target in mine]


class Schedule:
    """A module that stops gaining ends early, which leaves more for those that start later."""

    def __init__(self, options: _native.Options, targets: list[Target], jobs: int) -> None:
        self._options, self._lanes = options, min(jobs, len(targets))
        self._waiting = {target: weight_of(target) for target in targets}
        self._deadline = time.monotonic() + options.total_budget
        self._lock = threading.Lock()

    def options_for(self, target: Target) -> _native.Options:
        with self._lock:
            share = self._waiting[target] / sum(self._waiting.values())
            del self._waiting[target]
        if not self._options.total_budget:
            return self._options
        left = max(SEARCH_SHARE * (self._deadline - time.monotonic()), SHORTEST_SEARCH)
        longest = min(left, self._options.budget or left)
        seconds = min(max(left * share * self._lanes, SHORTEST_SEARCH), longest)
        options = self._options.copy()
        options.set("budget", [str(seconds)])
        options.set("stretch", [str(min(STRETCH, longest / seconds))])
        options.set("plateau", [str(options.plateau or PLATEAU)])
        return options
