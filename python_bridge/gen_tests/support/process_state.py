"""Settings that belong to the whole process, and how to put each of them back."""

import csv
import decimal
import functools
import locale
import logging
import os
import signal
import socket
import sys
import threading
import warnings
from collections.abc import Callable
from types import FunctionType
from typing import Any

from gen_tests.support.ownership import is_defined_by, is_project

Restore = Callable[[], object]

UMASK = 0o022
DECIMAL_FIELDS = ("prec", "rounding", "Emin", "Emax", "capitals", "clamp")


def save_decimal() -> Restore:
    current = decimal.getcontext()
    saved = [(context, context.copy()) for context in (current, decimal.DefaultContext)]

    def restore() -> None:
        decimal.setcontext(current)
        for context, original in saved:
            for field in DECIMAL_FIELDS:
                setattr(context, field, getattr(original, field))
            context.traps, context.flags = original.traps.copy(), original.flags.copy()

    return restore


def _loggers() -> list[logging.Logger]:
    known = [logging.root, *logging.root.manager.loggerDict.values()]
    return [logger for logger in known if isinstance(logger, logging.Logger)]


def _settings_of(log: logging.Logger) -> tuple[Any, ...]:
    return log.level, log.propagate, log.disabled, log.handlers[:], log.filters[:]


def save_logging() -> Restore:
    saved = {logger: _settings_of(logger) for logger in _loggers()}
    outputs = [(h, h.level, h.formatter) for logger in saved for h in logger.handlers]
    silenced, factory = logging.root.manager.disable, logging.getLogRecordFactory()
    logger_class = logging.getLoggerClass()
    untouched: tuple[Any, ...] = logging.NOTSET, True, False, [], []

    def restore() -> None:
        for logger in _loggers():
            wanted = saved.get(logger, untouched)
            if _settings_of(logger) == wanted:
                continue
            level, logger.propagate, logger.disabled, handlers, filters = wanted
            for handler in logger.handlers:
                if not any(handler is known for known, _, _ in outputs):
                    handler.close()
            logger.handlers, logger.filters = handlers[:], filters[:]
            logger.setLevel(level)
        for handler, level, formatter in outputs:
            handler.level, handler.formatter = level, formatter
        if logging.root.manager.disable != silenced:
            logging.disable(silenced)
        logging.setLogRecordFactory(factory)
        logging.setLoggerClass(logger_class)

    return restore


def save_signals() -> Restore:
    handlers = {number: signal.getsignal(number) for number in signal.Signals}

    def restore() -> None:
        for number, handler in handlers.items():
            if handler is not None and signal.getsignal(number) is not handler:
                signal.signal(number, handler)

    return restore


def save_alarms() -> Restore:
    if not hasattr(signal, "setitimer"):  # Windows
        return lambda: None
    kinds = signal.ITIMER_REAL, signal.ITIMER_VIRTUAL, signal.ITIMER_PROF
    timers = {kind: signal.getitimer(kind) for kind in kinds}
    return lambda: [signal.setitimer(kind, *timer) for kind, timer in timers.items()]


def save_umask() -> Restore:
    mask = os.umask(UMASK)
    os.umask(mask)
    return functools.partial(os.umask, mask)


def _save_list(owner: object, name: str) -> Restore:
    holder = getattr(owner, name)
    items = holder[:]

    def restore() -> None:
        setattr(owner, name, holder)
        holder[:] = items

    return restore


def save_import_path() -> Restore:
    return _save_list(sys, "path")


def save_recursion_limit() -> Restore:
    return functools.partial(sys.setrecursionlimit, sys.getrecursionlimit())


def save_locale() -> Restore:
    saved = locale.setlocale(locale.LC_ALL)
    return functools.partial(locale.setlocale, locale.LC_ALL, saved)


def save_warnings() -> Restore:
    filters, show = list(warnings.filters), warnings.showwarning

    def restore() -> None:
        warnings.showwarning = show
        if warnings.filters != filters:
            warnings.resetwarnings()  # which also forgets what has been shown once
            warnings.filters[:] = filters  # type: ignore[index]

    return restore


def save_csv() -> Restore:
    limit = csv.field_size_limit()
    dialects: dict[str, Any] = {n: csv.get_dialect(n) for n in csv.list_dialects()}

    def restore() -> None:
        csv.field_size_limit(limit)
        for name in csv.list_dialects():
            csv.unregister_dialect(name)
        for name, dialect in dialects.items():
            csv.register_dialect(name, dialect)

    return restore


def save_socket_timeout() -> Restore:
    return functools.partial(socket.setdefaulttimeout, socket.getdefaulttimeout())


def save_error_hooks() -> Restore:
    hooks = sys.excepthook, threading.excepthook

    def restore() -> None:
        sys.excepthook, threading.excepthook = hooks

    return restore


def save_arguments() -> Restore:
    """pytest's own are hidden in place, since a default may hold the very list."""
    arguments, saved = sys.argv, sys.argv[:]
    del arguments[1:]

    def restore() -> None:
        arguments[:] = saved

    return restore


def save_environment() -> Restore:
    variables = os.environ
    saved = dict(variables)

    def restore() -> None:
        for name in variables.keys() - saved.keys():
            del variables[name]
        variables.update(dict(saved.items() - variables.items()))

    return restore


# Handlers come before alarms, so that in reverse an alarm is cancelled first.
SAVERS = (
    save_decimal,
    save_logging,
    save_signals,
    save_alarms,
    save_umask,
    save_import_path,
    save_recursion_limit,
    save_locale,
    save_warnings,
    save_csv,
    save_socket_timeout,
    save_error_hooks,
    save_arguments,
    save_environment,
)


def find_caches(package: str) -> list[Any]:
    """The project's functions and methods that `functools` memoises."""
    memoised = type(functools.cache(len))
    spaces = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
    pending = [v for s in spaces if is_project(s, package) for v in s.values()]
    seen, caches = set(), []
    while pending:
        value = pending.pop()
        kind = type(value)
        if id(value) in seen:
            continue
        seen.add(id(value))
        if kind is memoised and is_defined_by(value, package):
            caches.append(value)
        elif issubclass(kind, type) and is_defined_by(value, package):
            pending += vars(value).values()
        elif kind in (staticmethod, classmethod):
            pending.append(value.__func__)
        elif kind is property:
            pending.append(value.fget)
        elif kind is FunctionType:
            pending.append(vars(value).get("__wrapped__"))
    return caches
