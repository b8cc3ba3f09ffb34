"""An audit hook that stops effects outside the scratch folder, and says what a test lacked."""

import os
import re
from collections.abc import Callable
from typing import Any, NoReturn

from gen_tests import _native

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# How many leading arguments of each event are paths that it changes.
CHANGES = {
    **dict.fromkeys(("os.mkdir", "os.remove", "os.rmdir", "os.chmod", "os.chown", "os.utime"), 1),
    **dict.fromkeys(("os.truncate", "os.setxattr", "os.removexattr", "os.chdir"), 1),
    **dict.fromkeys(("shutil.rmtree", "sqlite3.connect"), 1),
    **dict.fromkeys(("os.rename", "os.link", "os.symlink", "shutil.move"), 2),
}
# Libraries do these on import just to look around, so a refusal is only reported.
LAUNCHES = (
    *("subprocess.Popen", "os.fork", "os.exec", "os.posix_spawn", "os.spawn", "os.forkpty"),
    *("socket.bind", "socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"),
)
HARMS = (
    *("os.system", "os.kill", "os.killpg", "signal.pthread_kill", "webbrowser.open"),
    *("socket.connect", "socket.sendto", "socket.sendmsg", "syslog.syslog"),
)
ROUNDABOUT = re.compile(r"(^|/)\.\.?(/|$)|//|/$")
SYSTEM_DATA = ("/usr/share/", "/usr/lib/", "/etc/localtime", "/dev/urandom", "/proc/self/")


class Guard:
    def __init__(self, scratch: str) -> None:
        self.folder = scratch
        self.is_importing = True
        self.blocked: list[str] = []  # on import
        self.harms: list[str] = []  # those that would have changed something
        self.readable: tuple[str, ...] = ()
        self.on_import: Callable[[str], None] = lambda name: None
        self.on_missing_file: Callable[[str], None] = lambda name: None
        self.on_fixed_path: Callable[[str], bool] = lambda path: False
        self.touched: set[str] = set()
        threads = ("_thread.start_new_thread", "_thread.start_joinable_thread")
        temporary = ("tempfile.mkstemp", "tempfile.mkdtemp")
        self._handlers: dict[str, Callable[..., None]] = {
            "open": self._open,
            "import": lambda _, name, *rest: self.on_import(name),
            **dict.fromkeys(("os.listdir", "os.scandir"), self._list),
            **dict.fromkeys(CHANGES, self._change),
            **dict.fromkeys(LAUNCHES + HARMS, self._refuse),
            **dict.fromkeys(("os.putenv", "os.unsetenv"), self._set_variable),
            **dict.fromkeys(temporary, lambda *_: self.touch("temporary")),
            **dict.fromkeys(threads, lambda *_: self.touch("threads")),
        }

    def install(self) -> None:
        handlers, is_running = self._handlers, _native.is_running

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if self.is_importing or is_running():
                handlers[event](event, *arguments)

        _native.add_audit_hook(list(handlers), hook)

    def touch(self, part: str) -> None:
        self.touched.add(part)
        _native.touch()

    def _set_variable(self, *_: Any) -> None:
        self.touch("environment")
        _native.change()

    def watching(self, stat: Callable[..., Any]) -> Callable[..., Any]:
        """Wraps `os.stat` or `os.lstat`, which raise no audit event."""

        def watched(path: Any, **options: Any) -> Any:
            if _native.is_recording() and isinstance(path, str | os.PathLike):
                full = self._absolute(path)
                if self._is_inside(full):
                    self._note_read(full)
                elif not full.startswith(self.readable) and self.on_fixed_path(full):
                    self._refuse("stat", full)
            return stat(path, **options)

        return watched

    def _absolute(self, path: Any) -> str:
        if isinstance(path, int):
            try:
                return os.readlink(f"/proc/self/fd/{path}") if path > 2 else "a standard stream"
            except (OSError, ValueError):
                return f"descriptor {path}"
        name = os.fsdecode(path)
        # `abspath` is slow, and most names are in their simplest form already.
        if name and not self.is_importing and not ROUNDABOUT.search(name):
            return name if name[0] == "/" else f"{os.getcwd().rstrip('/')}/{name}"
        return os.path.abspath(name)

    def _is_inside(self, path: str) -> bool:
        return path == self.folder or path.startswith(self.folder + "/")

    def _refuse(self, event: str, subject: Any = "", *_: Any) -> NoReturn:
        what = f"{event} {subject}"[:120].strip() if isinstance(subject, str | int) else event
        if self.is_importing:
            self.blocked.append(what)
            self.harms += [what] * (event not in LAUNCHES)
        _native.forbid()
        raise PermissionError(f"gen-tests blocked {what}")

    def _note_read(self, path: str, inside: str = "") -> None:
        self.touch("files")
        if _native.is_recording() and (inside or not os.access(path, os.F_OK)):
            self.on_missing_file(os.path.join(path, inside)[len(self.folder) :].strip("/"))

    def _open(self, event: str, file: Any, mode: object, flags: int) -> None:
        path = self._absolute(file)
        if self._is_inside(path):
            self._note_read(path)
            if flags & WRITING:
                _native.change()
        elif path == os.devnull or (self.is_importing and isinstance(file, int)):
            return
        elif flags & WRITING or not (self.is_importing or path.startswith(self.readable)):
            self.on_fixed_path(path)
            self._refuse(event, path)

    def _list(self, event: str, folder: Any) -> None:
        path = self._absolute("." if folder is None else folder)
        if self._is_inside(path):
            self._note_read(path, "a.txt")
        elif not self.is_importing and not f"{path}/".startswith(self.readable):
            self._refuse(event, path)

    def _change(self, event: str, *arguments: Any) -> None:
        for argument in arguments[: CHANGES[event]]:
            path = self._absolute(argument)
            is_idle = event in ("os.mkdir", "os.chdir") and os.access(path, os.F_OK)
            if self._is_inside(path):
                self._note_read(path)
                _native.change()
            elif not (is_idle and self.is_importing):
                self._refuse(event, path)
