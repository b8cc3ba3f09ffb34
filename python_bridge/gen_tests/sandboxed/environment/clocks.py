"""Pins the clocks, the pools, the sources of chance and the machine that the project sees."""

import datetime
import random
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gen_tests.model.code import (
    MONKEYPATCH,
    Code,
)
from gen_tests.model.reader import template
from gen_tests.sandboxed.analysis.project import Project
from gen_tests.sandboxed.environment import machine

FIXED_TIME = "1710504000.0"  # the moment of the helper `fixed_now`
POOLS = (
    ("ProcessPoolExecutor", "concurrent.futures", "ProcessPoolExecutor", "InlineExecutor"),
    ("Pool", "multiprocessing", "Pool", "InlinePool"),
)


@dataclass
class Pin:
    part: str  # its line is written only if a test reads this
    owner: Any
    name: str
    source: Code
    line: Code

    @classmethod
    def of(cls, part: str, owner: Any, owner_source: Code, name: str, source: Code) -> "Pin":
        line = MONKEYPATCH.dot("setattr").call(owner_source, name, source)
        return cls(part, owner, name, source, line)


def find_pins(project: Project) -> Iterator[Pin]:
    words = project.close_words
    wanted = [("sleep", time, "sleep", "lambda seconds: None")]
    if not words.isdisjoint(("now", "utcnow", "today")):
        for name in ("date", "datetime"):
            wanted.append(("now", datetime, name, "frozen(_0)"))
    if "time" in words:
        wanted.append(("time", time, "time", f"lambda: {FIXED_TIME}"))
    if "uuid4" in words:
        text = "lambda: uuid.UUID(int=random.getrandbits(128))"
        wanted.append(("uuid", sys.modules["uuid"], "uuid4", text))
    if "asyncio" in words and "asyncio" in sys.modules:  # `run` looks in `events`
        for name in ("asyncio", "asyncio.events"):
            wanted.append(("loop", sys.modules[name], "new_event_loop", "VirtualLoop"))
    for word, module_name, attribute, text in (*POOLS, *machine.PINS):
        if word in words and module_name in sys.modules:
            wanted.append((attribute, sys.modules[module_name], attribute, text))
    if "ThreadPoolExecutor" in words and (pools := sys.modules.get("concurrent.futures")):
        owner = project.naming.in_module(pools, "ThreadPoolExecutor")
        yield Pin.of("pool", pools.ThreadPoolExecutor, owner, "submit", template("submit_inline"))
    for part, home, attribute, text in wanted:
        original = getattr(home, attribute)
        for module in (home, *project.close_modules()):
            for name in [name for name, value in vars(module).items() if value is original]:
                owner = project.naming.of_module(module)
                source = template(text).fill(owner.dot(name))
                yield Pin.of(part, module, owner, name, source)


def seedings(project: Project) -> Iterator[tuple[object, Code]]:
    """The object that holds each generator's state, and the statement that seeds it."""
    words = project.close_words
    if words & {"random", "uuid4", "urandom", "secrets"}:
        yield random.random.__self__, template("random.seed(0)")  # type: ignore[attr-defined]
    for provider in project.providers if "random" in words else ():
        yield from provider.seedings()
