"""Written tests run with no sandbox. Each here aims only at files and a listener of its own."""

import collections
import shutil
import socket
import textwrap
from pathlib import Path

import pytest

from gen_tests.errors import UserError
from gen_tests.host.written import support_file
from gen_tests.host.written.support_file import SupportFile

RELEASED = Path(__file__).with_name("released") / "format-1"
SUPPORT = "tests/generated/gen_tests_support.py"
IMPORTS = """\
import atexit, csv, decimal, functools, locale, logging, multiprocessing, os, shutil, signal
import socket, sqlite3, subprocess, sys, tempfile, threading, time, warnings, weakref
from pathlib import Path
"""
NAMED_PATHS = """
HOME_FILE = Path.home() / ".app" / "session"
BUILD = os.path.join(os.getcwd(), "build")
BESIDE = Path(__file__).parent / "local.db"
BASE = Path(__file__).parent
SPOOL = Path(tempfile.gettempdir(), "spool")
STALE = [Path.home() / "one.bak", Path.home() / "two.bak"]

class Store:
    LOCK = Path.home() / "store.lock"
    def __init__(self, index=Path.cwd() / "index"):
        self._index = index
    def release(self) -> bool:
        self.LOCK.unlink(missing_ok=True)
        self._index.unlink(missing_ok=True)
        return True

def log_out() -> bool:
    if HOME_FILE.exists():
        HOME_FILE.unlink()
        return True
    return False

def clean() -> int:
    shutil.rmtree(BUILD, ignore_errors=True)
    shutil.rmtree(SPOOL, ignore_errors=True)
    shutil.rmtree(os.path.join(tempfile.gettempdir(), "queue"), ignore_errors=True)
    for path in (BESIDE, *STALE):
        path.unlink(missing_ok=True)
    return 1

def clear_cache() -> int:
    folder = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    shutil.rmtree(os.path.join(folder, "app"), ignore_errors=True)
    return 2

def drop_export() -> bool:
    if (BASE / "export.csv").exists():
        (BASE / "export.csv").unlink()
    return True
"""
PLANTED = (
    *("home/.app/session", "home/one.bak", "home/two.bak", "home/store.lock", "cache/app/entry"),
    *("home/.cache/app/entry", "temporary/spool/job", "temporary/queue/job"),
    *(f"my project/{name}" for name in ("build/result", "local.db", "index", "export.csv")),
)
# What the code may come to do after its tests were written.
HARM = {
    "write": "open({file!r}, 'w')",
    "caught": "try: os.unlink({file!r})\n    except BaseException: pass",
    "link": "os.symlink({file!r}, 'link'); Path('link').write_text('')",
    "by-descriptor": "os.unlink('notes', dir_fd=os.open(os.path.dirname({file!r}), 0))",
    "pipe": "os.mkfifo({file!r} + '.pipe')",
    "attach": "sqlite3.connect(':memory:').execute('vacuum into ?', [{file!r} + '.db'])",
    "process": "subprocess.run(['rm', {file!r}])",
    "spawn": "multiprocessing.get_context('spawn').Process(target=os.unlink, args=[{file!r}])"
    ".start()",
    "memory": "from multiprocessing.shared_memory import SharedMemory; SharedMemory(None, True, 1)",
    "connection": "socket.create_connection(('127.0.0.1', {port}))",
    "thread": "(t := threading.Thread(target=os.unlink, args=[{file!r}])).start(); t.join()",
}
LATER = """
    class Note:
        def __del__(self, unlink=os.unlink): unlink({file!r})
    def lines():
        try: yield
        finally: os.unlink({file!r})
    class Owner: pass
    kept.extend([Note(), started := lines(), owner := Owner()])
    next(started)
    weakref.finalize(owner, os.unlink, {file!r})
    atexit.register(os.unlink, {file!r})
    threading.Timer(30, os.unlink, [{file!r}]).start()
"""
TRACES = """
@functools.cache
def region() -> str:
    return os.environ.get("REGION", "home")

def set_up() -> int:
    seen = decimal.getcontext().prec + csv.field_size_limit() + ("plugins" in sys.path)
    decimal.getcontext().prec = 3
    logging.disable(logging.CRITICAL)
    logging.getLogger("app").addHandler(logging.StreamHandler())
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.alarm(1000)
    os.umask(0o077)
    sys.path.append("plugins")
    sys.setrecursionlimit(5000)
    sys.unraisablehook = print
    locale.setlocale(locale.LC_NUMERIC, "C.UTF-8")
    warnings.simplefilter("ignore")
    csv.field_size_limit(9)
    csv.register_dialect("pipes", delimiter="|")
    socket.setdefaulttimeout(5)
    os.environ["REGION"] = "abroad"
    return seen + len(region())
"""
THEIR_TEST = """
def state():
    os.umask(mask := os.umask(0))
    return (
        decimal.getcontext().prec, logging.root.manager.disable,
        logging.getLogger("app").handlers[:],
        signal.getsignal(signal.SIGTERM), signal.getitimer(signal.ITIMER_REAL), mask, sys.path[:],
        sys.getrecursionlimit(), locale.setlocale(locale.LC_ALL), warnings.filters[:],
        csv.field_size_limit(), csv.list_dialects(), socket.getdefaulttimeout(), time.tzname,
        os.getcwd(), tempfile.gettempdir(), os.environ.get("HOME"), os.environ.get("REGION"),
        sys.unraisablehook is print,
    )

import subject
BEFORE = state()

def test_nothing_has_changed_and_nothing_is_refused():
    assert state() == BEFORE
    assert subject.region() == "home"
    assert subprocess.run(["touch", "made-by-their-test"]).returncode == 0
"""


@pytest.fixture
def valuable(tmp_path):
    file = tmp_path / "valuable" / "notes"
    file.parent.mkdir()
    file.write_text("notes")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield {"file": str(file), "port": listener.getsockname()[1]}
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert [(f, f.read_text()) for f in file.parent.iterdir()] == [(file, "notes")]


def changed(body):
    return f"{IMPORTS}def sign(n):\n    {body.strip()}\n    return -1 if n < 0 else 1\n"


def test_real_files_at_every_named_path_stay(project, tmp_path):
    assert project.generate_for(IMPORTS + NAMED_PATHS)["tests"] >= 5
    assert 'fake_file("*/export.csv", error=FileNotFoundError)' in project.tests()
    for name in PLANTED:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("mine")
    places = {"HOME": "home", "TMPDIR": "temporary", "XDG_CACHE_HOME": "cache"}
    done = project.pytest(environment={name: str(tmp_path / p) for name, p in places.items()})
    assert done.returncode == 0, done.stdout
    assert {(tmp_path / name).read_text() for name in PLANTED} == {"mine"}


def test_changed_code_is_refused_and_fails_its_test(project, sign, valuable):
    project.generate_for(sign, executions=300)
    for name, body in HARM.items():
        project.write("subject.py", changed(body.format(**valuable)))
        done = project.pytest()
        assert (name, done.returncode, "refused " in done.stdout) == (name, 1, True)


def test_a_native_database_driver_is_refused_without_showing_its_password(project, sign):
    project.write("pyodbc.py", "def connect(source): ...")
    project.generate_for(f"import pyodbc\n{sign}")
    project.edit("subject.py", "return -1", "pyodbc.connect('PWD=' + 'x' * 5); return -1")
    output = project.pytest("--tb=line").stdout
    assert "refused pyodbc.connect()" in output
    assert "xxxxx" not in output


def test_nothing_is_left_to_run_later(project, sign, valuable):
    project.generate_for(sign, executions=300)
    body = LATER.format(**valuable)
    project.write("subject.py", changed(body) + "kept = []\n")
    assert "refused os.remove" in project.pytest().stdout  # when `kept` is put back
    project.write("subject.py", f"{IMPORTS}kept = []{textwrap.dedent(body)}{sign}")
    assert project.pytest().returncode == 0


def test_the_guard_holds_from_any_folder_and_without_conftest(project, sign, valuable):
    project.write("shop/__init__.py", "")
    project.write("shop/cart.py", sign)
    project.generate("shop/cart.py", executions=300)
    project.write("shop/cart.py", changed(HARM["write"].format(**valuable)))
    project.root /= "tests/generated/shop"
    assert "refused open" in project.pytest("--noconftest", "--import-mode=importlib").stdout


def test_an_import_that_writes_gets_folders_of_its_own(project, sign, tmp_path):
    start = 'open("app.log", "w").close()\nshutil.rmtree(Path.home() / "cache", True)\n'
    project.write("app.log", "mine")
    project.generate_for(IMPORTS + start + sign, executions=300)
    (tmp_path / "home/cache").mkdir(parents=True)
    assert project.pytest(environment={"HOME": str(tmp_path / "home")}).returncode == 0
    assert (tmp_path / "home/cache").exists()
    assert (project.root / "app.log").read_text() == "mine"


def test_no_trace_is_left_and_the_users_tests_are_free(project):
    theirs = project.write("tests/generated/conftest.py", "# mine\n")
    project.write("subject.py", IMPORTS + TRACES)
    entry = project.generate("subject.py", executions=1000)
    assert (entry["coverage"], entry["dropped_as_unstable"]) == (100, 0)
    project.write("tests/generated/test_theirs.py", IMPORTS + THEIR_TEST)
    done = project.pytest("-p", "no:warnings", environment={"TZ": "EST5"})
    assert done.returncode == 0, done.stdout
    assert theirs.read_text() == "# mine\n"


@pytest.mark.parametrize("target", ["notebook.py", "subject.py"])
def test_a_released_suite_gets_the_guard(project, sign, valuable, target):
    shutil.copytree(RELEASED, project.root, dirs_exist_ok=True)
    stored = project.root / "tests/generated/test_notebook.py"
    before = stored.read_text()
    project.write("subject.py", sign)
    project.generate(target, executions=300)
    assert "\n# gen-tests format 3." in stored.read_text()
    assert before[before.index("def write_file") :] in stored.read_text()
    project.generate("notebook.py", executions=300)
    assert "as guarded:\n    from notebook import load, save\n" in stored.read_text()
    project.edit(
        "notebook.py",
        "def load(",
        f"def load(topic):\n    open({valuable['file']!r}, 'w')\ndef old(",
    )
    assert "refused open" in project.pytest().stdout


def test_the_support_file_is_updated_only_while_it_is_ours(tmp_path):
    path, tests = tmp_path / support_file.FILE_NAME, ["gen_tests_support.guard"]
    older = support_file.text(frozenset(["write_file"]))
    path.write_bytes(b"\xef\xbb\xbf" + older.replace("\n", "\r\n").encode())
    newer = SupportFile(tmp_path, []).update_for(tests)
    assert "def guard(" in newer
    path.write_text(newer)
    assert not SupportFile(tmp_path, []).update_for(tests)
    for edited in (newer.replace('"UTC0"', '"CET"'), newer + "# Mine.\n"):
        path.write_text(edited)
        assert not SupportFile(tmp_path, []).update_for(tests)
        with pytest.raises(UserError, match="lacks `fake_http`"):
            SupportFile(tmp_path, []).update_for(["from gen_tests_support import fake_http"])


def test_the_support_file_has_only_what_its_tests_use():
    plain = support_file.text(frozenset(["guard"]))
    assert "fake_http" not in plain
    assert "asyncio" not in [line.removeprefix("import ") for line in plain.splitlines()]
    served = {}
    exec(support_file.text(frozenset(["fake_http", "Reply"])), served)
    assert bytes(served["Reply"](404)).startswith(b"HTTP/1.1 404")


def test_two_folders_share_one_run_though_their_support_files_differ(project, sign):
    project.write("reader.py", "def size(path: str) -> int:\n    return len(open(path).read())\n")
    project.write("subject.py", sign)
    project.generate("subject.py", "--out", "tests/first", executions=300)
    project.generate("reader.py", "--out", "tests/second", executions=1000)
    assert "write_file" in (project.root / "tests/second/test_reader.py").read_text()


def test_a_foreign_file_of_the_support_files_name_stops_the_run(project, sign):
    theirs = project.write(SUPPORT, "MINE = 1\n")
    project.write("subject.py", sign)
    done = project.run("subject.py")
    assert (done.returncode, "not our support file" in done.stderr) == (2, True)
    assert theirs.read_text() == "MINE = 1\n"


def test_no_two_parts_of_the_support_file_define_one_name():
    owners = collections.defaultdict(set)
    for definition in support_file._sources()[0]:
        for name in definition.names:
            owners[name].add(definition.part)
    assert [name for name, parts in owners.items() if len(parts) > 1] == []


def test_the_users_tests_choose_the_variables_of_their_import(project, sign, tmp_path):
    stage = 'import os\nSTAGE = os.getenv("STAGE", "live")\n'
    project.generate_for(sign, executions=300)
    theirs = 'import os\nos.environ["STAGE"] = "test"\nimport subject\n'
    project.write("tests/test_u.py", theirs + 'def test_stage(): assert subject.STAGE == "test"')
    project.write("subject.py", stage + sign)
    assert project.pytest("tests/generated", "tests/test_u.py").returncode == 0


def test_a_thread_of_the_users_never_gets_our_data(project, sign, tmp_path):
    flusher = f"""
        import threading, time
        PENDING = []
        def flush():
            while True:
                time.sleep(0.01)
                if PENDING:
                    open({str(tmp_path / "audit")!r}, "w").close()
        def sign(n: int) -> int:
            PENDING.append(n)
            time.sleep(0.1)
            return (n > 0) - (n < 0)
    """
    start = "def pytest_collection_finish():\n    Thread(target=subject.flush, daemon=True).start()"
    project.generate_for(sign, executions=300)
    project.write("subject.py", flusher)
    project.write("conftest.py", "from threading import Thread\nimport subject\n" + start)
    assert "passed" in project.pytest().stdout
    assert not (tmp_path / "audit").exists()


def test_an_evolved_test_is_guarded(project, sign, valuable):
    project.generate_for(sign, executions=300)
    project.write(
        "tests/generated/gen_tests_support.py", support_file.text(frozenset(["guarded_examples"]))
    )
    test = '@gen_tests_support.guarded_examples("subject")\ndef test_it():\n    subject.sign(1)\n'
    project.write("tests/generated/test_subject.py", "import gen_tests_support, subject\n" + test)
    project.write("subject.py", changed(HARM["write"].format(**valuable)))
    project.write("pytest.ini", "[pytest]\npythonpath = . tests/generated\n")
    assert "refused open" in project.pytest().stdout


def test_a_fake_process_works_beside_the_refusals_of_format_1(project):
    shutil.copytree(RELEASED.with_name("format-1-refusals"), project.root, dirs_exist_ok=True)
    project.generate("runner.py", executions=500)
    assert "fake_process(" in project.tests()
    assert "def test_converged_raises_when_returncode_is_not_0(" in project.tests()


def test_the_users_event_loop_and_collector_go_on(project, sign):
    stops = """
        import gc
        LOOP = None
        def sign(n: int) -> int:
            gc.disable()
            if LOOP:
                LOOP.call_soon_threadsafe(LOOP.stop)
            return -1 if n < 0 else 1
    """
    around = """
        import asyncio, gc, threading
        import pytest, subject

        @pytest.fixture(autouse=True, scope="session")
        def loop():
            loop = subject.LOOP = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, daemon=True).start()
            asyncio.run_coroutine_threadsafe(asyncio.sleep(0), loop).result(10)
            yield
            asyncio.run_coroutine_threadsafe(asyncio.sleep(0.01), loop).result(10)
            assert gc.isenabled()
    """
    project.generate_for(sign, executions=300)
    project.write("subject.py", stops)
    project.write("conftest.py", around)
    assert project.pytest().returncode == 0


def test_a_failure_shows_no_secret_of_the_shell(project, sign, monkeypatch):
    project.generate_for(sign, executions=300)
    project.write("subject.py", "import os\ndef sign(n):\n    raise KeyError(dict(os.environ))\n")
    monkeypatch.setenv("API_TOKEN", "hunter2")
    monkeypatch.setenv("DATABASE_URL", "postgres://app:hunter2@db/app")
    monkeypatch.setenv("REGION", "north")
    shown = project.pytest().stdout
    assert "north" in shown
    assert "hunter2" not in shown
