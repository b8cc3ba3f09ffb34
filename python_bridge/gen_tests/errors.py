"""Failures that the user can fix. Each message names the cause and the fix."""

import importlib.util
import re
import shlex
import sys
from enum import IntEnum


class ExitStatus(IntEnum):
    SUCCESS = 0
    THRESHOLD_MISSED = 1
    BAD_INPUT = 2
    CANNOT_IMPORT = 3
    INTERRUPTED = 130


def printable(text: str) -> str:
    """A file's name may hold bytes that are no text."""
    return text.encode(errors="backslashreplace").decode()


class UserError(Exception):
    status = ExitStatus.BAD_INPUT

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


class CannotImportError(UserError):
    status = ExitStatus.CANNOT_IMPORT


def cause_in(output: str) -> str:
    """The one line of a child's last output that says what went wrong, and no traceback."""
    lines = [re.sub(r"^(E |INTERNALERROR>) *", "", line) for line in output.strip().splitlines()]
    errors = [
        line for line in lines if re.match(r"\S*(Error|Exception)\b|.*\berror: |ERROR: ", line)
    ]
    cause = [*lines[-1:], *errors][-1].strip()[:500] if lines else ""
    return cause + "; raise `ulimit -n`" * ("Too many open files" in cause)


def require_extra(feature: str, extra: str, *packages: str) -> None:
    if missing := " ".join(name for name in packages if not importlib.util.find_spec(name)):
        fix = f"{shlex.quote(sys.executable)} -m pip install {missing}"
        raise UserError(f"{feature} needs the optional extra gen-tests[{extra}]. Run: {fix}")
