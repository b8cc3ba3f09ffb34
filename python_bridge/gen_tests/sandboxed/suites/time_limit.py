"""Ends a test that takes too long."""

import signal


class TooSlow(BaseException):
    """No `except Exception` catches it, and so Hypothesis does not go on to shrink the input."""


def limit_time(seconds: float) -> None:
    """Of CPU time. Zero lifts the limit."""

    def interrupt(*_: object) -> None:
        raise TooSlow(f"the test took over {seconds:g} s")

    for number, timer, factor in (
        (signal.SIGPROF, signal.ITIMER_PROF, 1),
        (signal.SIGALRM, signal.ITIMER_REAL, 5),
    ):
        signal.signal(number, interrupt)
        signal.setitimer(timer, factor * seconds)
