"""An audit hook that refuses outside writes, new processes and connections."""

import contextlib
import functools
import os
import sys
import threading
import urllib.parse
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from gen_tests.support.ownership import callers

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# For each event, the places of the paths that it changes, each with that of its
# folder's descriptor.
CHANGES: dict[str, dict[int, int | None]] = {
    "os.chflags": {0: None},
    "os.chmod": {0: 2},
    "os.chown": {0: 3},
    "os.link": {0: 2, 1: 3},
    "os.mkdir": {0: 2},
    "os.mkfifo": {0: None},
    "os.mknod": {0: None},
    "os.remove": {0: 1},
    "os.removexattr": {0: None},
    "os.rename": {0: 2, 1: 3},
    "os.rmdir": {0: 1},
    "os.setxattr": {0: None},
    "os.symlink": {1: 2},
    "os.truncate": {0: None},
    "os.utime": {0: 3},
    "shutil.rmtree": {0: 1 if sys.version_info >= (3, 11) else None},
}
# Database drivers that connect from native code, which no audit event shows.
DRIVERS = ("MySQLdb.connect", "psycopg.connect", "psycopg2._connect", "pyodbc.connect")
FORK_EXEC = "_posixsubprocess.fork_exec"
SHARED_MEMORY = ("_posixshmem.shm_open", "_posixshmem.shm_unlink")
OUTWARD = {
    *DRIVERS,
    *SHARED_MEMORY,
    FORK_EXEC,
    "os.exec",
    "os.fork",
    "os.forkpty",
    "os.kill",
    "os.killpg",
    "os.posix_spawn",
    "os.spawn",
    "os.startfile",
    "os.system",
    "socket.bind",
    "socket.connect",
    "socket.getaddrinfo",
    "socket.gethostbyaddr",
    "socket.gethostbyname",
    "socket.getnameinfo",
    "socket.sendmsg",
    "socket.sendto",
    "subprocess.Popen",
    "syslog.syslog",
    "webbrowser.open",
}
EVENTS = {*CHANGES, *OUTWARD, "open", "sqlite3.connect"}
UNAUDITED = ("os.mkfifo", "os.mknod", FORK_EXEC, *DRIVERS, *SHARED_MEMORY)
# Python, Hypothesis and `multiprocessing.Value` keep files of their own.
TOOL_FOLDERS = {"__pycache__", ".hypothesis"}
SHARED_VALUE = "/shm/pym-"
TRACKER_OF_A_LOCK = {"multiprocessing.synchronize", "multiprocessing.resource_tracker"}
SQLITE_ATTACH = 24


class Rule(NamedTuple):
    folder: str | None  # where files may be changed
    refuse: Callable[[str], None]  # raises, unless the caller is exempt


_rules: list[Rule] = []
_rule_of_stray: dict[threading.Thread, Rule] = {}


def _real_path(path: Any, folder: int | None = None) -> str:
    if isinstance(path, int):
        path, folder = "", path
    is_relative = folder is not None and folder >= 0 and os.path.isdir("/proc/self/fd")
    base = f"/proc/self/fd/{folder}" if is_relative else ""
    return os.path.realpath(os.path.join(base, os.fsdecode(path)))


def _database_files(name: Any) -> list[str]:
    name = os.fsdecode(name)
    if name.startswith("file:"):
        address = urllib.parse.urlsplit(name)
        if {"mode=ro", "mode=memory"} & set(address.query.split("&")):
            return []
        name = urllib.parse.unquote(address.path)
    return [] if name in ("", ":memory:") else [_real_path(name)]


def changed_paths(event: str, arguments: tuple[Any, ...]) -> list[str]:
    """The files that an audit event is about to make, change or remove."""
    if event == "open":
        file, _, flags = arguments
        is_written = flags & WRITING and not isinstance(file, int)
        return [_real_path(file)] if is_written else []
    if event == "sqlite3.connect":
        return _database_files(arguments[0])
    paths = [
        _real_path(arguments[path], None if folder is None else arguments[folder])
        for path, folder in CHANGES.get(event, {}).items()
    ]
    return [path for path in paths if event != "os.mkdir" or not os.path.isdir(path)]


def _may_change(path: str, folder: str | None) -> bool:
    stores = folder, sys.pycache_prefix, os.getenv("HYPOTHESIS_STORAGE_DIRECTORY")
    return (
        any(store and (path + os.sep).startswith(store + os.sep) for store in stores)
        or not TOOL_FOLDERS.isdisjoint(path.split(os.sep))
        or SHARED_VALUE in path
        or path == os.path.realpath(os.devnull)
    )


def _starts_tracker(event: str) -> bool:
    """From Python 3.14, a `multiprocessing` lock needs a helper that ends with us."""
    homes = {frame.f_globals.get("__name__") for frame in callers()}
    return event == FORK_EXEC and homes >= TRACKER_OF_A_LOCK


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in EVENTS or not (_rules or _rule_of_stray):
        return
    rule = _rules[-1] if _rules else _rule_of_stray.get(threading.current_thread())
    if rule is None:
        return
    if event in DRIVERS:  # its arguments may hold a password
        rule.refuse(f"{event}()")
    elif event in OUTWARD and not _starts_tracker(event):
        plain = [part for part in arguments if isinstance(part, str | int | tuple)]
        rule.refuse(f"{event}({repr(plain[0]) if plain else ''})")
    for path in changed_paths(event, arguments):
        if not _may_change(path, rule.folder):
            rule.refuse(f"{event}({path!r})")


@functools.cache
def _install_hook() -> None:
    """An audit hook cannot be removed. While no rule holds, it returns at once."""
    sys.addaudithook(_on_event)


def _audited(event: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        _on_event(event, args)
        return function(*args, **kwargs)

    return call


def _watching_attachments(connect: Callable[..., Any]) -> Callable[..., Any]:
    """`ATTACH` and `VACUUM INTO` open files with no audit event."""

    def authorize(action: int, name: str | None, *_: object) -> int:
        if action == SQLITE_ATTACH:  # a name that is bound later could be any
            _on_event("sqlite3.connect", (os.sep if name is None else name,))
        return 0

    @functools.wraps(connect)
    def call(*args: Any, **kwargs: Any) -> Any:
        connection = connect(*args, **kwargs)
        connection.set_authorizer(authorize)
        return connection

    return call


@contextlib.contextmanager
def refusing(rule: Rule) -> Iterator[None]:
    _install_hook()
    wrappers = {event: functools.partial(_audited, event) for event in UNAUDITED}
    for name in ("sqlite3.connect", "sqlite3.dbapi2.connect"):
        wrappers[name] = functools.partial(_watching_attachments)
    with contextlib.ExitStack() as stack:
        for name, wrap in wrappers.items():
            home, _, attribute = name.rpartition(".")
            if real := getattr(sys.modules.get(home), attribute, None):
                setattr(sys.modules[home], attribute, wrap(real))
                stack.callback(setattr, sys.modules[home], attribute, real)
        _rules.append(rule)
        stack.callback(_rules.pop)
        yield


def keep_refusing(threads: set[threading.Thread], rule: Rule) -> None:
    """For threads that outlive their test."""
    _rule_of_stray.update(dict.fromkeys(threads, rule))
