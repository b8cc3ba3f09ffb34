"""Which of the threads that a test started may outlive it."""

import threading
from typing import Any


class Threads:
    """Only a join shows that a thread has ended. Whether it is still alive is a race."""

    def __init__(self) -> None:
        self._unjoined: set[threading.Thread] = set()

    def watch(self) -> None:
        start, join, unjoined = threading.Thread.start, threading.Thread.join, self._unjoined

        def watched_start(thread: threading.Thread) -> None:
            start(thread)
            unjoined.add(thread)

        def watched_join(thread: threading.Thread, *args: Any, **kwargs: Any) -> None:
            join(thread, *args, **kwargs)
            if not thread.is_alive():
                unjoined.discard(thread)

        threading.Thread.start = watched_start  # type: ignore[method-assign, assignment]
        threading.Thread.join = watched_join  # type: ignore[method-assign, assignment]

    def has_strays(self) -> bool:
        return bool(self._unjoined)
