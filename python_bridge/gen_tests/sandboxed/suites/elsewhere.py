"""Makes this process look like another machine, so that a test which depends on ours fails."""

import os
import platform
import pwd
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

HOST, USER, NUMBER, CORES = "elsewhere", "somebody", 4321, 97
LONGER_UPTIME = 10**8  # seconds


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
    for name in ("monotonic", "perf_counter"):
        vars(time)[name] = _Ahead(vars(time)[name], LONGER_UPTIME)
        vars(time)[f"{name}_ns"] = _Ahead(vars(time)[f"{name}_ns"], LONGER_UPTIME * 10**9)


class _Ahead:
    """Like a built-in clock and unlike a function, it is no method of a class that holds it."""

    def __init__(self, clock: Callable[[], float], lead: int) -> None:
        self._clock, self._lead, self.__name__ = clock, lead, clock.__name__

    def __call__(self) -> float:
        return self._clock() + self._lead
