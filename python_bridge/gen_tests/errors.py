"""Failures that the user can fix. Each message names the cause and the fix."""

import importlib.util
import shlex
import sys
from enum import IntEnum


class ExitStatus(IntEnum):
    SUCCESS = 0
    THRESHOLD_MISSED = 1
    BAD_INPUT = 2
    CANNOT_IMPORT = 3
    INTERRUPTED = 130


class UserError(Exception):
    status = ExitStatus.BAD_INPUT


class CannotImportError(UserError):
    status = ExitStatus.CANNOT_IMPORT


def require_extra(feature: str, extra: str, *packages: str) -> None:
    if missing := " ".join(name for name in packages if not importlib.util.find_spec(name)):
        fix = f"{shlex.quote(sys.executable)} -m pip install {missing}"
        raise UserError(f"{feature} needs the optional extra gen-tests[{extra}]. Run: {fix}")
