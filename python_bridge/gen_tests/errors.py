"""Failures that the user can fix. Each message names the cause and the fix."""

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
