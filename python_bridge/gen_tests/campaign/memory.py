"""The peak memory of all that this process has started."""

import os
import threading
from pathlib import Path

SECONDS_BETWEEN_LOOKS = 0.4


def _children(process: int) -> list[int]:
    tasks = Path(f"/proc/{process}/task").iterdir()
    return [int(child) for task in tasks for child in (task / "children").read_text().split()]


def _megabytes_below(process: int) -> float:
    """Proportional set sizes, so that shared pages count once."""
    total = 0.0
    try:
        for child in _children(process):
            usage = Path(f"/proc/{child}/smaps_rollup").read_text()
            total += int(usage.split("Pss:")[1].split()[0]) / 1024 + _megabytes_below(child)
    except (OSError, IndexError):
        pass  # it has just ended
    return total


class PeakMemory:
    def __init__(self) -> None:
        self.megabytes = 0.0
        self._is_over = threading.Event()
        self._thread = threading.Thread(target=self._watch)

    def _watch(self) -> None:
        while not self._is_over.wait(SECONDS_BETWEEN_LOOKS):
            self.megabytes = max(self.megabytes, _megabytes_below(os.getpid()))

    def __enter__(self) -> "PeakMemory":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_over.set()
        self._thread.join()
