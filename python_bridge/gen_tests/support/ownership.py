"""Tells the project's code from that of libraries."""

import os
import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

STANDARD_LIBRARY = os.path.dirname(os.__file__)


def is_project(namespace: dict[str, Any], package: str) -> bool:
    """Whether a module's globals belong to the tested package or to a local file."""
    top = str(namespace.get("__name__")).partition(".")[0]
    file = namespace.get("__file__")
    if top == package:
        return True
    if not isinstance(file, str) or top in ("gen_tests", "gen_tests_support"):
        return False
    return "-packages" not in file and not file.startswith(STANDARD_LIBRARY)


def is_defined_by(thing: object, package: str) -> bool:
    home = sys.modules.get(str(getattr(thing, "__module__", "")))
    return is_project(getattr(home, "__dict__", {}), package)


def callers() -> Iterator[FrameType]:
    """The frames that led here, innermost first."""
    frame: FrameType | None = sys._getframe(1)
    while frame:
        yield frame
        frame = frame.f_back


def is_importing(package: str) -> bool:
    """Whether the innermost module that is being imported is the project's."""
    for frame in callers():
        if frame.f_code.co_name == "<module>" and "__file__" in frame.f_globals:
            return is_project(frame.f_globals, package)
    return False
