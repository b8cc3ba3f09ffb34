"""Fixtures that a test file takes over if it needs them."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

import pytest

from gen_tests.support.asynchronous import VirtualLoop
from gen_tests.support.doubles import serve_file


@pytest.fixture
def loop() -> Iterator["VirtualLoop"]:
    """The test's one event loop, whose clock is virtual."""
    made = VirtualLoop()
    yield made
    made.finish()


@pytest.fixture
def fake_file() -> Iterator[Callable[..., list[Any]]]:
    """Serve a fixed path from memory, and collect what is written to it."""
    with pytest.MonkeyPatch.context() as patch:
        yield functools.partial(serve_file, patch.setattr, mock.mock_open)


@pytest.fixture
def replace() -> Iterator[Callable[..., Any]]:
    """Put an autospecced mock in place of a collaborator, for one test."""
    with contextlib.ExitStack() as stack:

        def patch(owner: Any, name: str, **behaviour: Any) -> Any:
            made = stack.enter_context(mock.patch.object(owner, name, autospec=True))
            for path, value in behaviour.items():
                *parents, last = path.split(".")
                setattr(functools.reduce(getattr, parents, made), last, value)
            return made

        yield patch
