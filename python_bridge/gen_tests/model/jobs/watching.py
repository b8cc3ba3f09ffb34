"""Records the paths of a suite's calls, for `paths` and `smells`.

This child is no `Program`: it is unconfined, and starts before its job is known. Both sides use
`marshal`, which carries compiled code, and import this file only for type checking.
"""

from typing import Any, TypedDict

from gen_tests.model.outcomes import Status


class WatchingJob(TypedDict):
    codes: dict[str, bytes]  # of each file, with its probes
    statements: list[list[tuple[int, int, int]]]
    roots: list[str]
    tests: list[str]
    # The files that it writes.
    result: str
    log: str
    places: str


class _Place(TypedDict, total=False):
    file: str
    line: int


class WatchedTest(_Place):
    id: str
    status: Status


class WatchingResult(TypedDict):
    tests: list[WatchedTest]
    errors: list[str]
    seconds: float
    paths: list[tuple[Any, ...]]  # as `paths_of` takes them
