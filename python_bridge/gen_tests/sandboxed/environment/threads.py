"""Which of the threads that a test started may outlive it."""

import sys
import threading
import weakref
from typing import Any

from gen_tests import _native
from gen_tests.support.leftovers import runs_project
from gen_tests.support.ownership import is_project

MOST_IDLE = 2  # then the worker is replaced, since each takes much of its address space
LONG_WAIT = 5  # seconds; the guard ends such a thread when it wakes
SECONDS_TO_SETTLE, LOOKS = 0.002, 10
WAITING = threading.Condition.wait.__code__


def is_idle(thread: threading.Thread, package: str) -> bool:
    """A daemon that waits on an event or a queue. The project's own must not wake soon."""
    for _ in range(LOOKS if thread.daemon else 0):
        frame = sys._current_frames().get(thread.ident or 0)
        if frame and frame.f_code is WAITING:
            timeout = frame.f_locals["timeout"]
            return timeout is None or timeout >= LONG_WAIT or not runs_project(thread, package)
        threading.Event().wait(SECONDS_TO_SETTLE)  # `time.sleep` is pinned
    return False


class Threads:
    """A thread must be joined or idle. Whether any other is still alive is a race."""

    def __init__(self, package: str) -> None:
        self._package = package
        self._unjoined: set[threading.Thread] = set()
        self._own: weakref.WeakSet[threading.Thread] = weakref.WeakSet()
        self._idle = 0
        self.was_one_left = False  # by the present test

    def watch(self) -> None:
        start, join, unjoined = threading.Thread.start, threading.Thread.join, self._unjoined

        def watched_start(thread: threading.Thread) -> None:
            if is_project(sys._getframe(1).f_globals, self._package):
                self._own.add(thread)
            _native.note_thread()
            try:
                start(thread)
            finally:
                _native.note_started()
            unjoined.add(thread)

        def watched_join(thread: threading.Thread, *args: Any, **kwargs: Any) -> None:
            join(thread, *args, **kwargs)
            if not thread.is_alive():
                unjoined.discard(thread)
                _native.note_join()

        threading.Thread.start = watched_start  # type: ignore[method-assign, assignment]
        threading.Thread.join = watched_join  # type: ignore[method-assign, assignment]

    def is_one_at_work(self) -> bool:
        """Whether the project has started one that is not joined, and so may be at any point."""
        return any(thread in self._own for thread in list(self._unjoined))

    def has_strays(self) -> bool:
        idle = {thread for thread in list(self._unjoined) if is_idle(thread, self._package)}
        self._unjoined -= idle
        self._idle += len(idle)
        self.was_one_left |= any(runs_project(thread, self._package) for thread in idle)
        return bool(self._unjoined)

    def is_crowded(self) -> bool:
        return self._idle > MOST_IDLE
