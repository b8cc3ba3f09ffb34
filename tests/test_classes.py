"""Named objects, classes that tests define, and the project's fixtures and factories."""

import subprocess
import sys

import pytest

WRITTEN = "tests/generated/test_subject.py"
SUBJECTS = {
    "sentinels": (
        """
        class Grade:
            def __init__(self, code):
                self.code = code
            def __eq__(self, other):
                return isinstance(other, Grade) and hash(self.code) == hash(other.code)
        class Tide:
            HIGH, LOW = object(), object()
        SLACK = object()
        def turn(state):
            if state is Tide.HIGH:
                return Tide.LOW
            if state is SLACK:
                return Tide.HIGH
            return SLACK
        def is_top(grade):
            if grade == Grade(("first", 7)):
                return True
            return False
        """,
        ["(Tide.HIGH, Tide.LOW)", 'Grade(("first", 7))'],
    ),
    "hints": (
        """
        import dataclasses, enum, typing
        def column(hint):
            if typing.get_origin(hint) is dict:
                return "json"
            if dataclasses.is_dataclass(hint):
                return [f.name for f in dataclasses.fields(hint) if f.default is None] or "table"
            if isinstance(hint, type) and issubclass(hint, enum.Enum):
                return "choice"
            return "text"
        """,
        ["dict[str, ", "@dataclass\n"],
    ),
    "template-method": (
        """
        class Importer:
            header = None
            def parse(self, line):
                raise NotImplementedError
            def run(self, lines: list[str]):
                if self.header is not None:
                    lines = lines[1:]
                return [row for row in map(str.strip, lines) if self.parse(row) == "keep"] or 0
        class SizeMixin:
            def is_big(self):
                if self.bytes_used > 4096:
                    return True
                return False
        """,
        ["class CustomImporter(Importer):", "def parse(self, line):", "bytes_used = "],
    ),
    "metaclass": (
        """
        class Shared(type):
            made = {}
            def __call__(cls, *args):
                if cls not in Shared.made:
                    Shared.made[cls] = super().__call__(*args)
                return Shared.made[cls]
        """,
        ["(metaclass=Shared):"],
    ),
    "special-methods": (
        """
        def default_of(table):
            if hasattr(table, "__missing__"):
                return table["nothing"]
            return 0
        class Locked:
            def __setattr__(self, name, value):
                if name == "serial":
                    raise AttributeError("the serial is fixed")
                vars(self)[name] = value
        """,
        ["def __missing__(self, key):", "locked.serial = "],
    ),
}
TICKETS = """
    import zlib
    class Ticket:
        def __init__(self, code: str, check: int):
            if zlib.crc32(code.encode() + b"salt") != check or not code:
                raise ValueError("forged ticket")
            self.rides = 2
"""
GATE = """
    from tickets import Ticket
    def ride(ticket: Ticket) -> int:
        if ticket.rides == 0:
            raise ValueError("no ride left")
        ticket.rides -= 1
        return ticket.rides
"""
CONFTEST = """
    import pathlib, sys, zlib, pytest
    ROOT = pathlib.Path(__file__).resolve().parents[1]
    sys.path.insert(0, str(ROOT))
    from tickets import Ticket
    def genuine(code="abc"):
        return Ticket(code, zlib.crc32(code.encode() + b"salt"))
"""


@pytest.mark.parametrize("name", SUBJECTS)
def test_code_that_needs_a_named_object_or_a_class_is_covered(project, name):
    source, expected = SUBJECTS[name]
    entry = project.generate_for(source)
    assert entry["coverage"] == 100, project.tests()
    assert not entry["findings"]
    for text in expected:
        assert text in project.tests()
    lint = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", WRITTEN]
    linted = subprocess.run(lint, cwd=project.root, capture_output=True, text=True)
    assert linted.returncode == 0, linted.stdout


def test_factory_of_another_module_is_found_by_its_name(project):
    factory = """
    def make_ticket(code="abc"):
        return Ticket(code, zlib.crc32(code.encode() + b"salt"))
    """
    project.write("tickets.py", TICKETS + factory)
    assert project.generate_for(GATE, executions=2000)["coverage"] == 100
    assert "make_ticket()" in project.tests()


@pytest.mark.parametrize(
    ("fixtures", "expected"),
    [
        (
            """
    @pytest.fixture
    def code(tmp_path, monkeypatch):
        monkeypatch.setenv("ZONE", "a")
        return "abc"
    @pytest.fixture(name="day_pass")
    def _day_pass(code):
        yield genuine(code)
    """,
            "ride(day_pass)",
        ),
        (
            """
    @pytest.fixture
    def make_ticket():
        return genuine
    """,
            "make_ticket()",
        ),
    ],
    ids=["by-type", "factory"],
)
def test_written_tests_ask_for_the_fixtures_of_the_project(project, fixtures, expected):
    project.write("tickets.py", TICKETS)
    project.write("tests/conftest.py", CONFTEST + fixtures)
    assert project.generate_for(GATE, executions=2000)["coverage"] == 100
    assert expected in project.tests()


def test_fixtures_that_are_unseen_unguarded_or_harmful_are_not_used(project):
    project.write("tickets.py", TICKETS)
    unseen = """
    @pytest.fixture
    def unseen_pass():
        return genuine()
    """
    unsafe = """
    @pytest.fixture(scope="session")
    def season_pass():
        return genuine()
    @pytest.fixture
    def borrowed_pass(season_pass):
        return season_pass
    @pytest.fixture
    def logged_pass():
        yield genuine()
        (ROOT / "log.txt").write_text("used")
    """
    project.write("tests/unit/conftest.py", CONFTEST + unseen)
    project.write("tests/conftest.py", CONFTEST + unsafe)
    project.generate_for(
        GATE + "    def fare(zones: int):\n        return 2 * zones\n", executions=1000
    )
    assert "_pass" not in project.tests()
    assert not (project.root / "log.txt").exists()
