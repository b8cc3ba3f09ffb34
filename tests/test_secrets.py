"""No value of the user's variables or private files is in anything that we write or show."""

import base64

import pytest

from gen_tests.host.project.secrets import MOST_READ, Secrets
from gen_tests.sandboxed.confinement.hiding import masked

SECRET = "made-up-secret-4711"
USE = """
import base64

def header(user: str) -> str:
    return base64.b64encode(f"{user}:{KEY}".encode()).decode()

def backwards() -> str:
    return KEY.upper()[::-1]

def pages(items: int) -> int:
    return (items + 19) // 20
"""
HERE = "import json, pathlib\nHERE = pathlib.Path(__file__).parent\n"
IF_THERE = "import io, tokenize\ntry:\n    KEY = {}\nexcept OSError:\n    KEY = ''"
SOURCES = {
    ".token": (SECRET, "KEY = (HERE / '.token').read_text() if (HERE / '.token').exists() else ''"),
    "keys.json": (
        f'{{"api": "{SECRET}"}}',
        "KEY = json.loads((HERE / 'keys.json').read_text())['api']",
    ),
    ".raw": (SECRET, IF_THERE.format("io.FileIO(HERE / '.raw').read().decode()")),
    ".alias": (SECRET, IF_THERE.format("tokenize.open(HERE / '.alias').read()")),
    "local.py": (f"API_KEY = '{SECRET}'", "from local import API_KEY as KEY"),
}


@pytest.mark.parametrize("name", SOURCES)
def test_a_private_file_shows_in_no_form(project, name):
    text, reading = SOURCES[name]
    project.write(name, text)
    project.write(".gitignore", name)
    project.git("init", "-q")
    project.generate_for(HERE + reading + USE, executions=1000)
    written = project.tests() + project.report_path.read_text()
    assert "pages(" in written
    encoded = [base64.b64encode(SECRET[n : n + 12].encode()).decode() for n in range(3)]
    assert not [form for form in (SECRET, SECRET.upper()[::-1], *encoded) if form in written]
    (project.root / name).unlink()  # as in a fresh clone
    project.write("tests/test_theirs.py", "def test_it():\n    assert 1\n")
    assert project.pytest().returncode == 0


def test_a_variable_that_the_users_test_passes_is_not_copied(project):
    project.write(
        "api.py", "def sign(key: str) -> str:\n    return key if key[:4] == 'made' else '?'\n"
    )
    project.write(
        "tests/test_api.py",
        "import os\nfrom api import sign\n"
        "def test_it():\n    assert sign(os.environ['SHOP']) != '?'\n",
    )
    shell = {"SHOP": SECRET}
    report = ["--report", str(project.report_path)]
    for words in (
        ["api.py", "--extend", "tests", "--budget", "1"],
        ["paths", "api.py", "--tests", "tests"],
    ):
        done = project.run(*words, *report, environment=shell)
        assert done.returncode == 0, done.stderr
        assert SECRET not in done.stdout + project.tests() + project.report_path.read_text()


def test_a_secret_is_found_cut_short_and_encoded_unless_the_code_has_it(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP", SECRET)
    monkeypatch.setenv("DATABASE", "postgres://shop:hunter2@db/shop")
    monkeypatch.setenv("STAGE", "release-2024")
    (tmp_path / "stages.py").write_text("LAST = 'release-2024'")
    secrets = Secrets(tmp_path)
    for text in (
        SECRET[:14],
        "password hunter2",
        base64.b64encode(f"a:{SECRET}".encode()).decode(),
    ):
        assert secrets.pattern_in(text).search(text)
    assert secrets.pattern_in("release-2024") is None


def test_a_made_up_file_keeps_its_structure_and_no_value():
    assert masked('{"port": 5432, "on": true, "url": "pg://me:pw@db"}') == (
        '{"port": 1111, "on": true, "url": "pg://xx:xx@xx"}'
    )
    assert masked("[db]\npassword = s3cret\n") == "[db]\npassword = x1xxxx\n"


HELD = {
    "local.py": (
        f"DATABASE = {{'password': '{SECRET}'}}",
        "try:\n    from local import *\nexcept ImportError:\n    DATABASE = {}\n",
        "DATABASE",
    ),
    "local.ini": (
        f"[mail]\npassword = {SECRET}\n",
        "",
        "open(__file__.replace('subject.py', 'local.ini')).read()",
    ),
}


@pytest.mark.parametrize("name", HELD)
def test_a_failure_after_an_edit_shows_no_secret(project, name):
    text, top, shown = HELD[name]
    project.write(name, text)
    project.write(".gitignore", name)
    project.git("init", "-q")
    project.generate_for(
        top + "def title(name: str) -> str:\n    return name.upper()\n", executions=300
    )
    project.edit("subject.py", "return name.upper()", f"print({shown}); return str({shown})")
    for flag in ("-q", "-vv"):
        done = project.pytest(flag)
        assert done.returncode == 1
        assert "[hidden]" in done.stdout
        assert SECRET[:7] not in done.stdout and SECRET[-7:] not in done.stdout


def test_code_that_looks_for_a_private_file_beside_it_is_tested_without_it(project):
    project.write("keys.txt", SECRET)
    project.write(".gitignore", "keys.txt")
    project.git("init", "-q")
    source = """
        from pathlib import Path

        class Client:
            def __init__(self, name: str):
                keys = Path(__file__).parent / "keys.txt"
                self.name, self._key = name, keys.read_text() if keys.exists() else "none"

            def header(self) -> str:
                return f"{self.name} {self._key}"
    """
    assert project.generate_for(source, executions=1500)["coverage"] == 100
    assert 'fake_file("*/keys.txt"' in project.readable()
    assert SECRET not in project.tests()


@pytest.mark.parametrize("is_tracked", [True, False])
def test_settings_that_nobody_has_ignored_yet_are_private(project, is_tracked):
    source = """
        import configparser, pathlib
        settings = configparser.ConfigParser()
        settings.read(pathlib.Path(__file__).parent / "etc/config.ini")

        def summary() -> dict:
            return {name: dict(settings[name]) for name in settings.sections()}

        def pages(items: int) -> int:
            return (items + 19) // 20
    """
    project.write("subject.py", source)
    if is_tracked:
        project.commit()
    for number in range(2 * MOST_READ):
        project.write(f"run-{number}.txt", "0.5 1.5\n")
    project.write("etc/config.ini", f"[db]\nuser = app\npassword = {SECRET}\n")
    project.generate("subject.py", executions=300)
    assert "pages(" in project.tests() and SECRET not in project.tests()


def test_a_failure_hides_the_random_part_of_any_variable(project, sign):
    word = "Zq3e7555b33bbd39aa4aff4"
    project.generate_for(sign, executions=300)
    project.write("subject.py", "import os\ndef sign(n): return 'to the %s' % os.environ['HOOK']")
    done = project.pytest(environment={"HOOK": f"{word} at https://example.com/services/{word}"})
    assert done.returncode == 1 and "[hidden]" in done.stdout
    assert "Zq" not in done.stdout and "ff4" not in done.stdout
