"""Makes this process look like another machine, so that a test which depends on ours fails."""

import functools
import os
import platform
import pwd
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from types import ModuleType
from typing import Any

from gen_tests.support.ownership import callers

HOST, USER, NUMBER, CORES = "elsewhere", "somebody", 4321, 97
SHORT_UPTIME, LONG_UPTIME = 5, 10**8  # seconds
THREADS_DELAY = 0.03
SPEED_UP = 1000
DELAY = 0.06  # seconds between two looks at a clock


class _Entries(Iterator[os.DirEntry[Any]]):
    """What `os.scandir` gives."""

    def __init__(self, entries: Iterable[os.DirEntry[Any]]) -> None:
        self._entries = iter(entries)

    def __next__(self) -> os.DirEntry[Any]:
        return next(self._entries)

    def __enter__(self) -> "_Entries":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries = iter(())


def order_listings(reverse: bool) -> None:
    listdir, scandir = os.listdir, os.scandir

    def sorted_entries(path: Any = None) -> _Entries:
        with scandir(path) as entries:
            return _Entries(sorted(entries, key=lambda entry: entry.name, reverse=reverse))

    vars(os).update(
        listdir=lambda path=None: sorted(listdir(path), reverse=reverse), scandir=sorted_entries
    )


def change_identity() -> None:
    system = os.uname()
    other = os.uname_result((system.sysname, HOST, "9.9.9", "#9", system.machine))
    account = pwd.struct_passwd((USER, "x", NUMBER, NUMBER, USER, os.environ["HOME"], "/bin/other"))
    vars(os).update(
        dict.fromkeys(("getuid", "geteuid", "getgid", "getegid"), lambda: NUMBER),
        uname=lambda: other,
        getlogin=lambda: USER,
        getgroups=lambda: [NUMBER],
        cpu_count=lambda: CORES,
        sched_getaffinity=lambda process: set(range(CORES)),
    )
    vars(pwd).update(getpwuid=lambda number: account)
    vars(socket).update(gethostname=lambda: HOST)
    vars(platform).update(_uname_cache=None)
    os.umask(0o077)


def move_clocks(is_busy: bool, packages: set[str]) -> None:
    """A busy machine that has just started, or a very fast one that has been up for years."""
    fast = set() if is_busy else packages
    for name in ("monotonic", "perf_counter", "process_time", "thread_time"):
        lead = SHORT_UPTIME - vars(time)[name]() if is_busy else LONG_UPTIME
        vars(time)[name] = _Moved(vars(time)[name], lead, DELAY * is_busy, fast)
        lead_ns, delay_ns = (int(seconds * 1e9) for seconds in (lead, DELAY * is_busy))
        vars(time)[f"{name}_ns"] = _Moved(vars(time)[f"{name}_ns"], lead_ns, delay_ns, fast)


def delay_threads(packages: set[str]) -> None:
    """The project's threads start late and wake late, so that a test which races them fails."""
    run, wait, sleep = threading.Thread.run, threading.Condition.wait, time.sleep

    def is_own(namespace: dict[str, Any]) -> bool:
        return str(namespace.get("__name__")).partition(".")[0] in packages

    def late_run(thread: Any) -> None:
        if is_own(getattr(thread._target, "__globals__", {})):
            sleep(THREADS_DELAY)
        run(thread)

    def late_wait(condition: threading.Condition, timeout: float | None = None) -> bool:
        was_woken = wait(condition, timeout)
        is_other = threading.current_thread() is not threading.main_thread()
        if was_woken and is_other and any(is_own(frame.f_globals) for frame in callers()):
            sleep(THREADS_DELAY)
        return was_woken

    threading.Thread.run = late_run  # type: ignore[method-assign, assignment]
    threading.Condition.wait = late_wait  # type: ignore[method-assign, assignment]


class _Moved:
    """Like a built-in clock and unlike a function, it is no method of a class that holds it."""

    def __init__(
        self, clock: Callable[[], float], lead: float, delay: float, fast: set[str]
    ) -> None:
        """For the `fast` packages, hardly any time passes."""
        self._clock, self._lead, self._delay, self.__name__ = clock, lead, delay, clock.__name__
        self._fast, self._start = fast, clock()

    def __call__(self) -> float:
        caller = str(sys._getframe(1).f_globals.get("__name__")).partition(".")[0]
        if caller not in sys.stdlib_module_names:  # whose waits would all time out
            self._lead += self._delay
        now = self._clock()
        if caller in self._fast:
            now = self._start + type(now)((now - self._start) / SPEED_UP)
        return now + self._lead


class OtherSigns:
    """A pytest plugin. Another LAPACK may return the negative of an eigenvector."""

    def pytest_collection_finish(self) -> None:
        homes = filter(None, map(sys.modules.get, ("numpy.linalg", "scipy.linalg")))
        solvers = [vars(home)[name] for home in homes for name in ("eig", "eigh", "svd")]
        flipping = {id(solver): _flipping(solver) for solver in solvers}
        for module in [m for m in sys.modules.values() if type(m) is ModuleType] if solvers else ():
            names = vars(module)
            if not str(names.get("__name__")).startswith(("numpy.linalg.", "scipy.linalg.")):
                names.update({n: flipping[id(v)] for n, v in names.items() if id(v) in flipping})


def _flipping(solver: Any) -> Callable[..., Any]:
    @functools.wraps(solver)
    def flipped(*args: Any, **kwargs: Any) -> Any:
        parts = solver(*args, **kwargs)
        if isinstance(parts, tuple) and solver.__name__ == "svd":
            parts[0][...] *= -1
            parts[2][...] *= -1
        elif isinstance(parts, tuple):
            parts[-1][...] *= -1
        return parts

    return flipped
