"""Starts our own confined child processes, each in a scratch folder of its own."""

import contextlib
import os
import select
import signal
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from gen_tests import _native
from gen_tests.errors import UserError, cause_in
from gen_tests.host.processes.launcher import Forks, Interpreter, Launcher, interpreter_for
from gen_tests.model.jobs.program import JOB_FILE, START_FOLDER, Job, Program
from gen_tests.model.messages import dumps
from gen_tests.model.stages import Layer, remove_tree

PREFIX = "gen-tests-"
LONGEST_WAIT = 2e6  # seconds; `poll` takes no more
# What an interpreter needs in order to start and to find its libraries.
NEEDED_VARIABLES = ("LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONNOUSERSITE", "PYTHONPLATLIBDIR")
KERNEL_LAYERS = [layer for layer in Layer if layer != Layer.AUDIT]
NO_KERNEL_LAYER = (
    "this system has no seccomp, so nothing could keep native code from your files; "
    "use another host, or pass --sandbox audit in a container that holds nothing of value"
)


def _variables(own: Mapping[str, str], sees_shell: bool) -> dict[str, str]:
    """The user's variables may hold secrets, so a child gets them only if it `sees_shell`."""
    entries = os.environ.get("PYTHONPATH", "").split(":")
    shell = {n: v for n, v in os.environ.items() if not n.startswith(("PYTEST_", "COV", "XDG_"))}
    return {
        **({} if sees_shell else {"PATH": os.defpath, "LANG": "C.UTF-8"}),
        **{name: value for name, value in shell.items() if sees_shell or name in NEEDED_VARIABLES},
        **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        "PYTHONPATH": ":".join(os.path.abspath(entry) for entry in entries if entry),
        "PYTHONUSERBASE": os.environ.get("PYTHONUSERBASE", os.path.expanduser("~/.local")),
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONOPTIMIZE": "",
        "PYTHONWARNINGS": "",
        "MPLBACKEND": "agg",
        "BROWSER": "true",  # with none, `webbrowser` would seem to do nothing
        **own,
    }


class Confinement:
    """Create this before any thread: choosing the layer forks."""

    def __init__(self, wanted: str) -> None:
        names = [layer.name.lower() for layer in Layer]
        if wanted not in ("auto", *names):
            raise UserError(f"'sandbox' must be one of auto, {', '.join(names)}, not '{wanted}'")
        # Files in memory are several times quicker to make and remove.
        in_memory = os.access("/dev/shm", os.W_OK) and "TMPDIR" not in os.environ
        self.root = Path(tempfile.mkdtemp("", PREFIX, "/dev/shm" if in_memory else None)).resolve()
        self.children: set[Child] = set()
        self._launchers: dict[Interpreter, Launcher] = {}
        self._lock = threading.Lock()
        self.abandoned: set[int] = set()  # threads
        layers = KERNEL_LAYERS if wanted == "auto" else [Layer[wanted.upper()]]
        available = (layer for layer in layers if _native.is_available(layer, str(self.root)))
        if (layer := next(available, None)) is None:
            self.close()
            lacking = f"this system has no '{wanted}' sandbox; use --sandbox auto"
            raise UserError(NO_KERNEL_LAYER if wanted == "auto" else lacking)
        self.layer = layer

    def new_scratch(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.root))

    def launcher(
        self, program: Program[Any, Any], environment: Mapping[str, str], sees_shell: bool = False
    ) -> Launcher:
        """Ask for it early, and it is ready by the time a child is needed."""
        variables = _variables(environment, sees_shell)
        interpreter = interpreter_for(program, variables)
        with self._lock:
            if interpreter not in self._launchers:
                self._launchers[interpreter] = Launcher(interpreter, self.new_scratch())
            return self._launchers[interpreter]

    def abandon(self, thread: int) -> None:
        """Ends the children that this thread waits for, and lets it start no more."""
        self.abandoned.add(thread)
        for child in list(self.children):
            if child.thread == thread:
                child.interrupt()

    def close(self) -> None:
        for child in list(self.children):
            child.stop()
        for launcher in list(self._launchers.values()):
            launcher.stop()
        remove_tree(self.root)


class Child:
    """A confined process with a job and a pipe. `Conversation` reads messages from that."""

    def __init__(
        self,
        confinement: Confinement,
        program: Program[Any, Any],
        scratch: Path,
        job: Mapping[str, object],
        environment: dict[str, str],
        sees_shell: bool = False,
        descriptors: Sequence[int] = (),
        parent: Forks | None = None,
    ) -> None:
        self._confinement, self._scratch, self.thread = confinement, scratch, threading.get_ident()
        for name in ("home", "tmp", START_FOLDER, "shm"):
            (scratch / name).mkdir()
        folders = {"HOME": str(scratch / "home"), "TMPDIR": str(scratch / "tmp")}
        variables = _variables(folders | environment, sees_shell)
        common = Job(layer=confinement.layer, scratch=str(scratch))
        (scratch / JOB_FILE).write_text(dumps([{**job, **common}, variables]))
        launcher = parent or confinement.launcher(program, environment, sees_shell)
        self._pipe, reply = os.pipe()
        with (scratch / "errors.log").open("wb") as errors, open(reply, "wb"):
            self._process = launcher.launch(scratch, [errors.fileno(), reply, *descriptors])
        self.ending = self._process.ending
        confinement.children.add(self)
        if self.thread in confinement.abandoned:
            self.stop()
            raise InterruptedError

    def read(self, seconds: float, until_first: bool = False) -> tuple[bytes, bool]:
        """What the child has written, and whether that was done in time."""
        deadline = time.monotonic() + seconds
        chunks: list[bytes] = []
        waiting = select.poll()
        waiting.register(self._pipe, select.POLLIN)
        while waiting.poll(1000 * min(max(deadline - time.monotonic(), 0), LONGEST_WAIT)):
            chunks.append(os.read(self._pipe, 1 << 20))
            if until_first or not chunks[-1]:
                return b"".join(chunks), True
        return b"".join(chunks), False

    def last_words(self) -> str:
        status = self._process.wait(1) or 0
        if status < 0:
            return f"it was ended by {signal.Signals(-status).name}"
        output = (self._scratch / "errors.log").read_text(errors="replace")
        return cause_in(output) or f"exit status {status}"

    def interrupt(self) -> None:
        self._process.kill()

    def stop(self) -> None:
        with contextlib.suppress(KeyError):
            self._confinement.children.remove(self)
            self._process.close()
            os.close(self._pipe)
            remove_tree(self._scratch)
