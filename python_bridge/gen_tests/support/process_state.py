"""Settings that belong to the whole process, and how to put each of them back."""

import copy
import csv
import decimal
import gc
import locale
import logging
import os
import random
import re
import signal
import socket
import sys
import threading
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from gen_tests.support.state import contents_of, holds, put_back

Restore = Callable[[], object]
UMASK = 0o022
SECRET_NAME = re.compile(
    r"key|secret|token|pass|pwd?(\b|_)|cred|auth|salt|sign|dsn|cookie|pin\b",
    re.IGNORECASE,
)


def save_attributes(owner: Any, names: str) -> Restore:
    """Those that it has, each with its contents if it is a collection."""
    values = {
        name: getattr(owner, name) for name in names.split() if hasattr(owner, name)
    }
    filled = [(v, contents_of(v)) for v in values.values() if type(v) in (list, dict)]

    def restore() -> None:
        for name, value in values.items():
            setattr(owner, name, value)
        for holder, contents in filled:
            if not holds(holder, contents):
                put_back(holder, contents)

    return restore


def loggers() -> list[logging.Logger]:
    known = [logging.root, *logging.root.manager.loggerDict.values()]
    return [logger for logger in known if isinstance(logger, logging.Logger)]


def save_logging() -> Restore:
    def settings_of(log: Any) -> dict[str, Any]:
        names = "level", "propagate", "disabled", "handlers", "filters"
        return {name: copy.copy(getattr(log, name)) for name in names}

    saved = {logger: settings_of(logger) for logger in loggers()}
    handlers = {handler for logger in saved for handler in logger.handlers}
    others = [
        save_attributes(handler, "level formatter filters") for handler in handlers
    ]
    others.append(
        save_attributes(logging, "_logRecordFactory _loggerClass _handlerList")
    )
    others.append(partial(logging.disable, logging.root.manager.disable))

    def restore() -> None:
        for logger in loggers():
            for handler in set(logger.handlers) - handlers:
                handler.close()
            wanted = saved.get(logger) or settings_of(
                logging.RootLogger(logging.NOTSET)
            )
            vars(logger).update({name: copy.copy(wanted[name]) for name in wanted})
        for restore_other in others:
            restore_other()

    return restore


def save_signals() -> Restore:
    handlers = {number: signal.getsignal(number) for number in signal.valid_signals()}
    kinds = [getattr(signal, name) for name in dir(signal) if "ITIMER_" in name]
    timers = {kind: signal.getitimer(kind) for kind in kinds}  # Windows has none

    def restore() -> None:
        for kind, timer in timers.items():
            signal.setitimer(kind, *timer)
        for number, handler in handlers.items():
            if handler is not None and signal.getsignal(number) is not handler:
                signal.signal(number, handler)

    return restore


def save_environment() -> Restore:
    saved = dict(os.environ)

    def restore() -> None:
        for name in os.environ.keys() - saved.keys():
            del os.environ[name]
        os.environ.update(saved.items() - os.environ.items())

    return restore


def save_decimal() -> Restore:
    context = decimal.getcontext()
    fields = save_attributes(context, "prec rounding Emin Emax capitals clamp")
    traps = context.traps.copy()

    def restore() -> None:
        decimal.setcontext(context)
        context.traps = traps.copy()
        fields()

    return restore


def save_umask() -> Restore:
    os.umask(umask := os.umask(0o077))  # it is read only by being set
    return partial(os.umask, umask)


def save_generator(generator: Any) -> Restore:
    """One of numpy's. Its native code would not take a stand-in."""
    if hasattr(generator, "set_state"):
        return partial(generator.set_state, generator.get_state(legacy=False))
    bits = generator.bit_generator
    return partial(setattr, bits, "state", bits.state)


def save_numpy() -> Restore:
    legacy = sys.modules.get("numpy.random")
    return save_generator(legacy) if legacy else bool


# Each notes a setting, and gives the function that puts it back.
SAVERS: dict[str, Callable[[], Restore]] = {
    "environ": save_environment,
    "logging": save_logging,
    "signal": save_signals,
    "decimal": save_decimal,
    "DefaultContext": partial(save_attributes, decimal.DefaultContext, "prec rounding"),
    "sys": partial(
        save_attributes, sys, "path meta_path argv excepthook unraisablehook"
    ),
    "threading": partial(save_attributes, threading, "excepthook"),
    "warnings": partial(save_attributes, warnings, "filters showwarning"),
    "dialects": partial(save_attributes, sys.modules["_csv"], "_dialects"),
    "csv": lambda: partial(csv.field_size_limit, csv.field_size_limit()),
    "locale": lambda: partial(
        locale.setlocale, locale.LC_ALL, locale.setlocale(locale.LC_ALL)
    ),
    "random": lambda: partial(random.setstate, random.getstate()),
    "recursion": lambda: partial(sys.setrecursionlimit, sys.getrecursionlimit()),
    "socket": lambda: partial(socket.setdefaulttimeout, socket.getdefaulttimeout()),
    "gc": lambda: gc.enable if gc.isenabled() else gc.disable,
    "umask": save_umask,
    "numpy": save_numpy,
}
