"""Quick versions of the pytest and `unittest.mock` tools that written tests use.

A `MagicMock` costs four whole executions and `mock_open` sixty. The last run of each file, under
real pytest, catches any difference.
"""

import contextlib
import io
import os
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from gen_tests import _native

ABSENT = object()


class Recorder:
    """`Mock`."""

    def __init__(self) -> None:
        self.recorded_calls: list[tuple[tuple[Any, ...], dict[str, Any]]] = []
        self.side_effect: BaseException | None = None

    def __getattr__(self, name: str) -> "Recorder":
        if name.startswith("_"):
            raise AttributeError(name)
        child = vars(self)[name] = Recorder()
        return child

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        self.recorded_calls.append((args, kwargs))
        if self.side_effect is not None:
            raise self.side_effect
        return self.return_value


class Patches:
    """`monkeypatch`, and the `replace` fixture."""

    def __init__(self) -> None:
        self._undo: list[tuple[Any, str, Any]] = []

    def setattr(self, owner: Any, name: str, value: Any) -> None:
        _native.touch()
        self._undo.append((owner, name, vars(owner).get(name, ABSENT)))
        setattr(owner, name, value)

    def setenv(self, name: str, value: str) -> None:
        os.environ[name] = value

    def replace(self, owner: Any, name: str, **behaviour: Any) -> Recorder:
        recorder = Recorder()
        for path, value in behaviour.items():
            *parents, last = path.split(".")
            node = recorder
            for parent in parents:
                node = getattr(node, parent)
            setattr(node, last, value)
        self.setattr(owner, name, recorder)
        return recorder

    def are_active(self) -> bool:
        return bool(self._undo)

    def undo(self) -> None:
        while self._undo:
            owner, name, value = self._undo.pop()
            if value is ABSENT:
                delattr(owner, name)
            else:
                setattr(owner, name, value)


class _TextHandle(io.StringIO):
    pass


class _BinaryHandle(io.BytesIO):
    pass


def _mock_open(read_data: str | bytes) -> Callable[[], Any]:
    return lambda: (
        _TextHandle(read_data) if isinstance(read_data, str) else _BinaryHandle(read_data)
    )


def _write_file(name: str, text: str) -> None:
    if folder := name.rpartition("/")[0]:
        os.makedirs(folder, exist_ok=True)
    with open(name, "wb", buffering=0) as file:
        file.write(text.encode())


def by_mark(patches: Patches) -> dict[str, Any]:
    """A worker sets each fixture up once. `patches` undoes its effects after each test."""
    stack = contextlib.nullcontext(SimpleNamespace(enter_context=lambda patch: None))
    patch = SimpleNamespace(object=patches.setattr)
    return {
        ":write_file": _write_file,
        "!monkeypatch": patches,
        "!replace": patches.replace,
        "unittest:mock": SimpleNamespace(patch=patch, mock_open=_mock_open),
        "pytest:": SimpleNamespace(fixture=lambda function: lambda: next(function())),
        "contextlib:": SimpleNamespace(**vars(contextlib) | {"ExitStack": lambda: stack}),
    }
