"""The standard streams, the arguments and the environment, as a worker's tests see them."""

import io
import os
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from gen_tests import _native

LONGEST_OUTPUT = 20_000
MAPPING_MODULES = ("os", "collections.abc", "_collections_abc")


class Output(io.StringIO):
    def write(self, text: str) -> int:
        _native.change()
        return super().write(text) if self.tell() < LONGEST_OUTPUT else len(text)

    def close(self) -> None:
        _native.forbid()

    def fileno(self) -> int:
        return 1  # which leads nowhere

    def clear(self) -> None:
        self.seek(0)
        self.truncate()


def tripwire(setups: list[int]) -> Callable[..., NoReturn]:
    """A function that fails the test, and names the set-ups that would have served it."""

    def trip(*args: Any, **kwargs: Any) -> NoReturn:
        for setup in setups:
            _native.need(setup, None)
        _native.forbid()
        raise PermissionError("gen-tests blocked a call that the test had not mocked")

    return trip


def unset_input(setups: list[int]) -> Any:
    methods = dict.fromkeys(("read", "readline", "readlines", "__next__"), tripwire(setups))
    return type("UnsetInput", (io.StringIO,), methods)()


def unset_arguments(setups: list[int]) -> Any:
    trip = tripwire(setups)
    methods: dict[str, Any] = dict.fromkeys(("__len__", "__iter__", "__contains__"), trip)
    methods["__getitem__"] = lambda _, index: "program" if index == 0 else trip()
    return type("UnsetArguments", (list,), methods)(["program"])


def watch_environment(is_wanted: Callable[[], bool], on_read: Callable[[str, str], None]) -> None:
    """Calls `on_read` with each variable that is looked up, and the file that asked."""

    class Watched(os._Environ):  # type: ignore[type-arg]
        def __getitem__(self, name: str) -> Any:
            if is_wanted():
                frame = sys._getframe(1)
                while frame.f_back and frame.f_globals.get("__name__") in MAPPING_MODULES:
                    frame = frame.f_back
                on_read(name, frame.f_code.co_filename)
            return super().__getitem__(name)

    os.environ.__class__ = Watched
