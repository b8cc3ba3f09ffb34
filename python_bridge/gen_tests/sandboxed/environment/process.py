"""Puts back the process-wide settings that the project may change."""

import atexit
import decimal
from collections.abc import Iterator

from gen_tests.model.code import Code
from gen_tests.model.reader import template
from gen_tests.sandboxed.subject.project import Project
from gen_tests.support.process_state import SAVERS, Restore

# For each of the guard's `SAVERS`, the words of code that may change that setting.
CLUES = {
    "logging": "basicConfig dictConfig fileConfig setLevel addHandler removeHandler addFilter "
    "disable disabled propagate handlers setFormatter",
    "signal": "signal alarm setitimer",
    "decimal": "getcontext setcontext",
    "DefaultContext": "DefaultContext",
    "sys": "path meta_path addsitedir excepthook unraisablehook",
    "threading": "excepthook",
    "warnings": "simplefilter filterwarnings resetwarnings showwarning",
    "dialects": "register_dialect unregister_dialect",
    "csv": "field_size_limit",
    "locale": "setlocale resetlocale",
    "recursion": "setrecursionlimit",
    "socket": "setdefaulttimeout",
    "gc": "disable",
    "umask": "umask",
}
VAGUE = ("logging", "sys", "gc")  # their words count only beside the module's name


def restorers(project: Project) -> tuple[list[Restore], list[Restore]]:
    """Those to run after each test, and the rest. Running all would cost many executions."""
    words = project.close_words
    usual: list[Restore] = [atexit._clear] * ("atexit" in words)
    rare: list[Restore] = [atexit._clear]
    for name, clues in CLUES.items():
        is_named = not words.isdisjoint(clues.split()) and (name not in VAGUE or name in words)
        (usual if is_named else rare).append(SAVERS[name]())
    return usual, rare


def fixture_lines(project: Project) -> Iterator[Code]:
    """Any module that pytest collects may set the precision on import, so the tests set theirs."""
    if "decimal" in project.words and {"Decimal", "getcontext"} & project.words:
        context = decimal.getcontext()
        settings: dict[str, object] = {"prec": context.prec}
        if context.rounding != decimal.ROUND_HALF_EVEN:
            settings["rounding"] = template("decimal").dot(context.rounding)
        yield template("decimal.setcontext").call(template("decimal.Context").call(**settings))
