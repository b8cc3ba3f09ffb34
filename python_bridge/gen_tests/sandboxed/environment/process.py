"""Puts back the process-wide settings that the project may change, after each test."""

import atexit
import decimal
from collections.abc import Callable, Iterator

from gen_tests.model.code import (
    Code,
)
from gen_tests.model.reader import template
from gen_tests.sandboxed.analysis.project import Project
from gen_tests.support import process_state as state

LOGGING_WORDS = "basicConfig dictConfig fileConfig setLevel addHandler removeHandler addFilter"
LOGGING_WORDS += " disable disabled propagate handlers setFormatter"
# Restoring everything would cost many executions. A setting is restored if the project names its
# module and one of the ways to change it.
CLUES: tuple[tuple[str, str, Callable[[], state.Restore]], ...] = (
    ("decimal", "getcontext setcontext DefaultContext", state.save_decimal),
    ("logging", LOGGING_WORDS, state.save_logging),
    ("signal", "signal", state.save_signals),
    ("signal", "alarm setitimer", state.save_alarms),
    ("os", "umask", state.save_umask),
    ("sys", "path", state.save_import_path),
    ("site", "addsitedir", state.save_import_path),
    ("sys", "setrecursionlimit", state.save_recursion_limit),
    ("locale", "setlocale resetlocale", state.save_locale),
    ("warnings", "simplefilter filterwarnings resetwarnings showwarning", state.save_warnings),
    ("csv", "field_size_limit register_dialect unregister_dialect", state.save_csv),
    ("socket", "setdefaulttimeout", state.save_socket_timeout),
    ("excepthook", "excepthook", state.save_error_hooks),
    ("atexit", "register", lambda: atexit._clear),
)


def restorers(project: Project) -> list[state.Restore]:
    words = project.close_words
    return [save() for home, ways, save in CLUES if home in words and words & set(ways.split())]


def fixture_lines(project: Project) -> Iterator[Code]:
    """Any module that pytest collects may set the precision on import, so the tests set theirs."""
    if "decimal" in project.close_words and {"Decimal", "getcontext"} & project.close_words:
        context = decimal.getcontext()
        settings: dict[str, object] = {"prec": context.prec}
        if context.rounding != decimal.ROUND_HALF_EVEN:
            settings["rounding"] = template("decimal").dot(context.rounding)
        yield template("decimal.setcontext").call(template("decimal.Context").call(**settings))
