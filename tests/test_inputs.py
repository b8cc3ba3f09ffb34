"""Small puzzles, one obstacle each, solved with a fixed seed and a fixed number of executions."""

import pytest

PUZZLES = {
    "equations": """
        def vault(x: int, y: int):
            if 5 * x - 11 == 88_004 and x + y == 3:
                return "open"
            return "shut"
    """,
    "character-classes": """
        def kind(code: str):
            if len(code) == 14 and code.isdigit():
                return "carton"
            if len(code) == 11 and code.isalpha() and code.isupper():
                return "bank"
            return None
    """,
    "parameter-kinds": """
        def join(first: int, /, second: int = 2, *more: int, sign: bool, **named: int):
            if more and sign:
                return sum(more)
            return named["bias"] if "bias" in named else first + second
    """,
    "records": """
        def overdue(loans):
            return [loan["title"] for loan in loans if loan["days"] > 21 and loan["kind"] == "book"]
    """,
    "regex-in-callee": r"""
        import re
        def _parts(text):
            return re.fullmatch(r"(\d{1,2})h(\d\d)(?: (UTC|CET))?", text)
        def zone(text):
            found = _parts(text)
            if found is None:
                return None
            if found[3] == "CET":
                return 1
            return 0
    """,
    "date-format": """
        from datetime import datetime
        def is_morning(stamp):
            if datetime.strptime(stamp, "%d/%m/%Y %H:%M").hour < 12:
                return True
            return False
    """,
    "typing": """
        from __future__ import annotations
        import enum
        from typing import Literal, NamedTuple, Protocol, TypedDict
        class Size(enum.Enum):
            S = 1
            L = 2
        class Box(NamedTuple):
            size: Size
        class Order(TypedDict):
            box: Box
            speed: Literal["slow", "fast"]
        class Scale(Protocol):
            def weigh(self) -> int:
                "A stub of `...` would be a missed branch to older versions of coverage.py."
        def cost(order: Order, scale: Scale) -> int:
            if order["box"].size is Size.L and order["speed"] == "fast" and scale.weigh() > 40:
                return 9
            return 3
    """,
    "state": """
        class Gate:
            def __init__(self): self._coins = []
            def pay(self, coin: int):
                if coin == 50:
                    self._coins.append(coin)
            def push(self):
                if len(self._coins) >= 2:
                    return "through"
                return "locked"
    """,
    "big-state": """
        def pages(rows: list[int]):
            if len(rows) > 1500:
                return 2
            return 1
    """,
    "lazy": """
        import asyncio, contextlib
        def evens():
            n = 0
            while True:
                yield n
                n += 2
        async def later(n: int):
            await asyncio.sleep(0)
            return n + 1
        def adder(n: int):
            def add(m):
                return n + m
            return add
        @contextlib.contextmanager
        def noted(log: list[str]):
            yield log
            log.append("left")
    """,
    "operators": """
        class Vector:
            def __init__(self, x: int): self._x = x
            @property
            def x(self): return self._x
            @x.setter
            def x(self, value: int):
                self._x = value
            def __add__(self, other):
                return Vector(self._x + other.x)
            def __getitem__(self, index: int):
                return self._x * index
    """,
    "arrays": """
        import numpy as np
        def volume(cell):
            if np.shape(cell) != (3, 3):
                raise ValueError("need three vectors")
            size = np.linalg.det(cell)
            if size > 1.5:
                return np.asarray(cell) / size
            return None
    """,
}


@pytest.mark.parametrize("name", PUZZLES)
def test_puzzle(project, name):
    assert project.generate_for(PUZZLES[name], "--keep-all", executions=25_000)["coverage"] == 100


def test_doctests_are_seeds_unless_turned_off(project):
    source = '''
        import zlib
        def check(number):
            """
            >>> check(918273645)
            """
            if zlib.crc32(str(number).encode()) == zlib.crc32(b"9182" + b"73645"):
                return "known"
            return "unknown"
    '''
    flags = ["--no-constants", "--no-local-search"]
    assert project.generate_for(source, *flags, executions=1000)["coverage"] == 100
    assert project.generate_for(source, *flags, "--no-seeds", executions=1000)["coverage"] < 100


def test_factory_builds_what_the_search_cannot(project):
    project.write(
        "keys.py",
        """
        class Key:
            def __init__(self, token): self.is_valid = token is _TOKEN
        _TOKEN = object()
        def master() -> Key: return Key(_TOKEN)
        """,
    )
    source = """
        from keys import Key
        def enter(key: Key):
            if key.is_valid:
                return "in"
            return "out"
    """
    assert project.generate_for(source, "--no-doubles", executions=1000)["coverage"] < 100
    assert project.generate_for(source, "--factory", "keys.master")["coverage"] == 100
    assert "mock" not in project.tests()


def test_explain_names_the_condition_and_the_closest_values(project):
    project.write("subject.py", "def f(n: int):\n    if abs(n) < -5:\n        return 1\n")
    out = project.run("subject.py", "--jobs", "1", "--max-executions", "500", "--explain").stdout
    assert "line 2: `abs(n) < -5` is never true (closest: 0 against -5)" in out
