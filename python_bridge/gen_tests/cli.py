"""The `gen-tests` command. Exit statuses are chosen here."""

import contextlib
import gc
import importlib
import os
import sys

from gen_tests.errors import ExitStatus, UserError
from gen_tests.suites.watch_process import WatchProcess

WATCHING = ("paths", "smells")
COMMANDS = ("score", *WATCHING, "evolve", "campaign")


def _run(name: str, words: list[str]) -> int:
    command = f"gen_tests.commands.{name}"
    if name not in WATCHING:
        return int(importlib.import_module(command).run(words))
    # These add to a suite's own time, and make no garbage that is worth looking for.
    gc.disable()
    try:
        with WatchProcess() as process:
            return int(importlib.import_module(command).run(words, process))
    finally:
        gc.freeze()  # so that Python ends quickly
        gc.enable()


def main(words: list[str] | None = None) -> int:
    try:
        if sys.platform != "linux":
            raise UserError(
                "gen-tests needs Linux for its sandbox. Use a Linux container or WSL 2."
            )
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(AttributeError):
                stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        words = sys.argv[1:] if words is None else words
        name, *rest = words if words and words[0] in COMMANDS else ("generate", *words)
        return _run(name, rest)
    except UserError as error:
        print(f"error: {error}", file=sys.stderr)
        return error.status
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return ExitStatus.SUCCESS
    except KeyboardInterrupt:
        return ExitStatus.INTERRUPTED
