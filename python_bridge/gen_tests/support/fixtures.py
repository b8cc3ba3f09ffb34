"""Fixtures that a test file takes over if it needs them."""

import contextlib
import functools
import inspect
import types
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

        def patch(owner: Any, name: str, **answers: Any) -> Any:
            real, is_member = getattr(owner, name), isinstance(owner, type)
            if is_member and inspect.isfunction(inspect.getattr_static(owner, name)):
                real = types.MethodType(
                    real, owner
                )  # so that calls are recorded without `self`
            made = mock.create_autospec(real, **answers)
            stack.enter_context(
                mock.patch.object(
                    owner, name, staticmethod(made) if is_member else made
                )
            )
            return made

        yield patch
