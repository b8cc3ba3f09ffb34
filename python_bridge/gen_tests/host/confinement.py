"""Starts our own confined child processes, each in a scratch folder of its own."""

import contextlib
import os
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from gen_tests import _native
from gen_tests.errors import UserError, cause_in
from gen_tests.model.jobs.program import Job
from gen_tests.model.messages import dumps
from gen_tests.model.stages import Layer

UMASK = 0o022  # as the support file sets it
PREFIX = "gen-tests-"
LONGEST_WAIT = 2e6  # seconds; `poll` takes no more
# What an interpreter needs in order to start and to find its libraries.
NEEDED_VARIABLES = ("LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONNOUSERSITE", "PYTHONPLATLIBDIR")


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
        layers = list(Layer) if wanted == "auto" else [Layer[wanted.upper()]]
        available = (layer for layer in layers if _native.is_available(layer, str(self.root)))
        if (layer := next(available, None)) is None:
            self.close()
            raise UserError(f"this system has no '{wanted}' sandbox; use --sandbox auto")
        self.layer = layer

    def new_scratch(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.root))

    def close(self) -> None:
        for child in list(self.children):
            child.stop()
        shutil.rmtree(self.root, ignore_errors=True)


class Child:
    """A confined process with a job and a pipe. `Conversation` reads messages from that."""

    def __init__(
        self,
        confinement: Confinement,
        module: str,
        scratch: Path,
        job: Mapping[str, object],
        environment: dict[str, str],
        sees_shell: bool = False,
        descriptors: Sequence[int] = (),
    ) -> None:
        """The user's variables may hold secrets, so a child gets them only if it `sees_shell`."""
        self._confinement, self._scratch = confinement, scratch
        for name in ("home", "tmp", "start", "shm"):
            (scratch / name).mkdir()
        self._pipe, reply = os.pipe()
        common = Job(layer=confinement.layer, scratch=str(scratch), reply=reply, parent=os.getpid())
        entries = os.environ.get("PYTHONPATH", "").split(":")
        shell = {
            n: v for n, v in os.environ.items() if not n.startswith(("PYTEST_", "COV", "XDG_"))
        }
        environment = {
            **({} if sees_shell else {"PATH": os.defpath, "LANG": "C.UTF-8"}),
            **{
                name: value
                for name, value in shell.items()
                if sees_shell or name in NEEDED_VARIABLES
            },
            **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
            "PYTHONPATH": ":".join(os.path.abspath(entry) for entry in entries if entry),
            "PYTHONUSERBASE": os.environ.get("PYTHONUSERBASE", os.path.expanduser("~/.local")),
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONOPTIMIZE": "",
            "PYTHONWARNINGS": "",
            "MPLBACKEND": "agg",
            "BROWSER": "true",  # with none, `webbrowser` would seem to do nothing
            "HOME": str(scratch / "home"),
            "TMPDIR": str(scratch / "tmp"),
            **environment,
        }
        (scratch / "job.json").write_text(dumps({**job, **common}))
        with (scratch / "errors.log").open("wb") as errors:
            self._process = subprocess.Popen(
                [sys.executable, "-m", module, str(scratch / "job.json")],
                cwd=scratch / "start",
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                pass_fds=[reply, *descriptors],
                umask=UMASK,
                start_new_session=True,  # Ctrl-C is for the main process to handle
            )
        os.close(reply)
        self.pid = self._process.pid
        confinement.children.add(self)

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
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        status = self._process.returncode or 0
        if status < 0:
            return f"it was ended by {signal.Signals(-status).name}"
        output = (self._scratch / "errors.log").read_text(errors="replace")
        return cause_in(output) or f"exit status {status}"

    def stop(self) -> None:
        with contextlib.suppress(KeyError):
            self._confinement.children.remove(self)
            if self._process.returncode is None:
                os.killpg(self.pid, signal.SIGKILL)
            self._process.wait()
            os.close(self._pipe)
            shutil.rmtree(self._scratch, ignore_errors=True)
