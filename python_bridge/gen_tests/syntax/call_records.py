"""Sets up the probes of `calls.py` in the process that runs them, and reads what they tallied."""

import builtins
import gc
import sys
from collections.abc import Iterator
from types import AsyncGeneratorType, CoroutineType, FrameType, GeneratorType
from typing import Any

from gen_tests import _native

SUSPENDED = {GeneratorType: "gi_frame", CoroutineType: "cr_frame", AsyncGeneratorType: "ag_frame"}


def install_call_probes(statements: list[list[tuple[int, int, int]]]) -> None:
    """Takes the statements of each function, in the order of their numbers."""
    _native.watch_functions(statements)
    for probe in ("enter", "step", "give", "fail", "leave"):
        setattr(builtins, f"__gen_tests_{probe}__", getattr(_native, f"probe_{probe}"))


def _unfinished_frames() -> Iterator[FrameType]:
    frame: FrameType | None
    for frame in sys._current_frames().values():
        while frame:
            yield frame
            frame = frame.f_back
    for found in gc.get_objects():
        # A class may have a metaclass that cannot be hashed.
        name = type(type(found)) is type and SUSPENDED.get(type(found))
        if name and (frame := getattr(found, name)):
            yield frame


def end_watch() -> list[tuple[Any, ...]]:
    """Rows for `calls.paths_of`."""
    return _native.watched_paths(_unfinished_frames())
