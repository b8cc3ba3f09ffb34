"""Pins the clocks and the sources of chance that the project uses."""

import datetime
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gen_tests.analysis.project import Project
from gen_tests.marks import marked

FIXED_TIME = "1710504000.0"  # the moment of the helper `fixed_now`


@dataclass
class Pin:
    clock: str  # its line is written only if a test reads this
    owner: Any
    name: str
    source: str
    line: str


def find_pins(project: Project) -> Iterator[Pin]:
    words = project.close_words
    wanted = [("sleep", time, "sleep", "lambda seconds: None")]
    if not words.isdisjoint(("now", "utcnow", "today")):
        for name in ("date", "datetime"):
            wanted.append(("now", datetime, name, "<<:frozen>>(REAL)"))
    if "time" in words:
        wanted.append(("time", time, "time", f"lambda: {FIXED_TIME}"))
    if "uuid4" in words:
        source = "lambda: <<uuid:>>.UUID(int=<<random:>>.getrandbits(128))"
        wanted.append(("uuid", sys.modules["uuid"], "uuid4", source))
    for clock, home, attribute, template in wanted:
        original = getattr(home, attribute)
        for module in (home, *project.close_modules()):
            for name in [name for name, value in vars(module).items() if value is original]:
                owner = project.naming.of_module(module)
                source = marked(template).replace("REAL", f"{owner}.{name}")
                line = marked("<<!monkeypatch>>") + f'.setattr({owner}, "{name}", {source})'
                yield Pin(clock, module, name, source, line)


def seedings(project: Project) -> Iterator[tuple[str, str]]:
    """The object that holds each generator's state, and the statement that seeds it."""
    words = project.close_words
    if "random" in words or "uuid4" in words:
        yield marked("<<random:>>.random.__self__"), marked("<<random:>>.seed(0)")
    if "random" in words and project.numpy:
        home = marked("<<numpy:>>.random")
        yield f"{home}.mtrand._rand._bit_generator", f"{home}.seed(0)"
