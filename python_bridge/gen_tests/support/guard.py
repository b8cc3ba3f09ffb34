"""What a written test file calls."""

import atexit
import contextlib
import importlib.util
import os
import pkgutil
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from gen_tests.support.leftovers import nothing_left_by_import, nothing_left_by_test
from gen_tests.support.ownership import callers, is_importing
from gen_tests.support.process_state import SAVERS, UMASK, find_caches
from gen_tests.support.refusals import Rule, keep_refusing, refusing

ZONE = "UTC"
# Between these, pytest and its plugins may write their reports.
TEST_FRAMES = ("runtest", "guarded", "__del__")


def _move_into(folder: str, patch: pytest.MonkeyPatch) -> None:
    """Make it the working, the home and the temporary folder."""
    patch.chdir(folder)
    patch.setattr(tempfile, "tempdir", folder)
    for name in ("HOME", "USERPROFILE", "TMPDIR"):
        patch.setenv(name, folder)
    for name in [name for name in os.environ if name.startswith("XDG_")]:
        patch.delenv(name)


@contextlib.contextmanager
def _pinned_zone() -> Iterator[None]:
    apply = getattr(time, "tzset", lambda: None)  # Windows has none
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TZ", ZONE)
            apply()
            yield
    finally:
        apply()


@contextlib.contextmanager
def _refusals(folder: str, test_file: str) -> Iterator[None]:
    """Fails the test at each attempt, and again at the end if its code hid that."""
    failures: list[BaseException] = []
    runner, older = threading.current_thread(), set(threading.enumerate())

    def refuse(call: str) -> None:
        codes = [frame.f_code for frame in callers()]
        if threading.current_thread() is not runner or any(
            code.co_name in TEST_FRAMES or code.co_filename == test_file
            for code in codes
        ):
            message = f"refused {call}: a generated test may use only its own folder"
            failures.append(pytest.fail.Exception(message))
            raise failures[-1]

    rule = Rule(folder, refuse)
    with refusing(rule):
        yield
        keep_refusing(set(threading.enumerate()) - older, rule)
    if failures and getattr(sys, "last_value", None) not in failures:
        pytest.fail(str(failures[0]), pytrace=False)


def _fixture_for(package: str, variables: Mapping[str, str]) -> Any:
    caches_by_module_count: dict[int, list[Any]] = {}

    def clear_caches() -> None:
        if len(sys.modules) not in caches_by_module_count:
            caches_by_module_count[len(sys.modules)] = find_caches(package)
        for cache in caches_by_module_count[len(sys.modules)]:
            cache.cache_clear()

    @pytest.fixture(autouse=True)
    def guarded(
        request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch, tmp_path: Path
    ) -> Iterator[None]:
        """Keep the test in its own folder, and leave the process as it was."""
        _move_into(str(tmp_path), monkeypatch)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        with contextlib.ExitStack() as stack:
            stack.enter_context(_pinned_zone())
            stack.enter_context(_refusals(str(tmp_path.resolve()), str(request.path)))
            for save in SAVERS:
                stack.callback(save())
            os.umask(UMASK)
            stack.enter_context(nothing_left_by_test(package))
            clear_caches()
            stack.callback(clear_caches)
            yield

    return guarded


@contextlib.contextmanager
def guard(
    module: str,
    variables: Mapping[str, str] | None = None,
    writes: bool = False,
    set_up: str = "",
) -> Iterator[Any]:
    """Guard the import of a module, and give the fixture that guards its tests.

    `variables` are made-up values for those that the import needs. If the import
    `writes` files, it gets a working, home and temporary folder of its own.
    `set_up` names a function that a framework needs called first.
    """
    package, folder = module.partition(".")[0], None

    def refuse(call: str) -> None:
        if is_importing(package):
            raise PermissionError(f"refused {call} on import by a generated test")

    with pytest.MonkeyPatch.context() as patch:
        for name, value in (variables or {}).items():
            patch.setenv(name, os.environ.get(name, value))
        if writes and module not in sys.modules:
            folder = os.path.realpath(tempfile.mkdtemp(prefix="gen-tests-import-"))
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
            _move_into(folder, patch)
        with refusing(Rule(folder, refuse)), nothing_left_by_import(package):
            if set_up:
                pkgutil.resolve_name(set_up)()
            yield _fixture_for(package, variables or {})


def load_module(name: str, path: Path) -> ModuleType:
    """Import a file that an `import` statement cannot name."""
    spec: Any = importlib.util.spec_from_file_location(name, path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
