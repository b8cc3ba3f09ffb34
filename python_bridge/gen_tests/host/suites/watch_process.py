"""Starts `watching.py` before its job is known, so that both interpreters load side by side."""

import contextlib
import marshal
import os
import sys

TYPE_CHECKING = False  # `typing` is slow to load
if TYPE_CHECKING:
    from gen_tests.model.jobs.watching import WatchingJob

SIGKILL = 9  # `signal` is slow to load, and every import here delays the start


class WatchProcess:
    """It runs nothing of the user's until it has its job."""

    def __enter__(self) -> "WatchProcess":
        reading, writing = os.pipe()
        self._input = open(writing, "wb")
        self._early_output, output = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)  # read only at the end
        actions = [
            (os.POSIX_SPAWN_DUP2, *pair) for pair in ((reading, 0), (output, 1), (output, 2))
        ]
        command = [sys.executable, "-m", "gen_tests.sandboxed.entry.watching"]
        self._id = os.posix_spawn(command[0], command, os.environ, file_actions=actions)
        os.close(reading)
        os.close(output)
        return self

    def give(self, job: "WatchingJob") -> None:
        with contextlib.suppress(BrokenPipeError), self._input:
            self._input.write(marshal.dumps(dict(job)))

    def has_ended(self) -> bool:
        self.wait(os.WNOHANG)
        return not self._id

    def wait(self, flags: int = 0) -> None:
        with contextlib.suppress(ChildProcessError):  # if our own parent ignores SIGCHLD
            if self._id and not os.waitpid(self._id, flags)[0]:
                return
        self._id = 0

    def early_output(self) -> bytes:
        """What it wrote before the job gave it a log."""
        with contextlib.suppress(BlockingIOError):
            return os.read(self._early_output, 1 << 16)
        return b""

    def stop(self) -> None:
        if self._id:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._id, SIGKILL)
            self.wait()

    def __exit__(self, *error: object) -> None:
        self.stop()
        self._input.close()
        os.close(self._early_output)
