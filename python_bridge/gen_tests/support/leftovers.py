"""Cancels what would run later: exit handlers, finalizers and timers."""

import atexit
import contextlib
import ctypes
import gc
import inspect
import threading
import weakref
from collections.abc import Callable, Iterator
from types import FunctionType, GeneratorType
from typing import Any

from gen_tests.support.ownership import is_defined_by, is_importing, is_project

# Each registers one handler, once, for the whole process.
SHARED_EXIT_HANDLERS = ("logging", "weakref", "multiprocessing.util")


def _is_shared(handler: object) -> bool:
    return getattr(handler, "__module__", "") in SHARED_EXIT_HANDLERS


def _visit_exit_handlers(cancels: Callable[[object], object]) -> None:
    """`atexit` lists nothing, but `unregister` compares its argument with each one."""

    class Visitor:
        def __eq__(self, handler: object) -> bool:
            return bool(cancels(handler))

    atexit.unregister(Visitor())  # type: ignore[arg-type]


def _finalizers() -> set[Any]:
    return set(weakref.finalize._registry)  # type: ignore[attr-defined]


def _never_finalize(thing: object) -> None:
    """A reference that is never dropped keeps `__del__` from running, even at exit."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(thing))


def _with_destructors(things: list[Any]) -> list[tuple[Any, FunctionType]]:
    """Those whose `__del__` is written in Python, each with that method."""
    methods = {
        key: method
        for key, kind in {id(type(thing)): type(thing) for thing in things}.items()
        if type(method := inspect.getattr_static(kind, "__del__", None)) is FunctionType
    }
    return [(t, methods[id(type(t))]) for t in things if id(type(t)) in methods]


def _never_close_generators(things: list[Any], package: str) -> None:
    """Closing one would run its `finally` clauses."""
    for thing in things:
        frame = thing.gi_frame if type(thing) is GeneratorType else None
        if frame and is_project(frame.f_globals, package):
            _never_finalize(thing)


@contextlib.contextmanager
def _survivors() -> Iterator[list[Any]]:
    """Afterwards, the list holds the objects that the block made and that live on."""
    objects: list[Any] = []
    gc.freeze()  # the collector now passes over everything older
    try:
        yield objects
    finally:
        gc.collect()
        objects += gc.get_objects()
        gc.unfreeze()


def _cancel_timers(older: set[threading.Thread]) -> None:
    for thread in set(threading.enumerate()) - older:
        if isinstance(thread, threading.Timer):
            thread.cancel()
            thread.join(1)


@contextlib.contextmanager
def nothing_left_by_test(package: str) -> Iterator[None]:
    handlers: list[object] = []
    _visit_exit_handlers(handlers.append)
    finalizers, threads = _finalizers(), set(threading.enumerate())

    def is_new(handler: object) -> bool:
        return not _is_shared(handler) and not any(handler is old for old in handlers)

    with _survivors() as survivors:
        yield
        _cancel_timers(threads)
        _visit_exit_handlers(is_new)
    for finalizer in _finalizers() - finalizers:
        finalizer.detach()
    for thing, _ in _with_destructors(survivors):
        _never_finalize(thing)
    _never_close_generators(survivors, package)


@contextlib.contextmanager
def nothing_left_by_import(package: str) -> Iterator[None]:
    """What libraries arrange for themselves stays, since other tests may need it."""
    finalizers, threads = _finalizers(), set(threading.enumerate())
    register = atexit.register

    def register_unless_ours(handler: Any, /, *args: Any, **kwargs: Any) -> Any:
        is_over = atexit.register is not register_unless_ours
        if is_over or _is_shared(handler) or not is_importing(package):
            register(handler, *args, **kwargs)
        return handler

    atexit.register = register_unless_ours
    try:
        with _survivors() as survivors:
            yield
    finally:
        atexit.register = register
    _cancel_timers(threads)
    for finalizer in _finalizers() - finalizers:
        owner, function, *_ = finalizer.peek() or (None, None)
        if is_defined_by(type(owner), package) or is_defined_by(function, package):
            finalizer.detach()
    for thing, destructor in _with_destructors(survivors):
        if is_defined_by(destructor, package):
            _never_finalize(thing)
    _never_close_generators(survivors, package)
