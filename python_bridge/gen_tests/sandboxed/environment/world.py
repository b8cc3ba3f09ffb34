"""Gives each test an empty world, and records which parts of it the test touched.

The search learns from `need` hints which set-ups a callable wants. Resets become the
lines of the written file's autouse fixture.
"""

import contextlib
import datetime
import io
import logging
import os
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from gen_tests import _native
from gen_tests._native import Fact, FactKind, Relation
from gen_tests.model import code
from gen_tests.model.code import TMP_PATH, Code, named
from gen_tests.model.private_files import PrivateFiles
from gen_tests.model.reader import template
from gen_tests.model.stages import remove_tree
from gen_tests.sandboxed import libraries
from gen_tests.sandboxed.confinement import stand_ins
from gen_tests.sandboxed.confinement.hiding import Hiding
from gen_tests.sandboxed.doubles.collaborators import plugin_finders
from gen_tests.sandboxed.doubles.patches import Patches
from gen_tests.sandboxed.environment import clocks, effects, process, streams
from gen_tests.sandboxed.environment.event_loop import EventLoop
from gen_tests.sandboxed.environment.file_needs import FileNeeds
from gen_tests.sandboxed.environment.fixtures import Fixtures
from gen_tests.sandboxed.environment.guard import SYSTEM_DATA, Guard
from gen_tests.sandboxed.environment.import_paths import ImportPaths
from gen_tests.sandboxed.environment.import_variables import constant_pins
from gen_tests.sandboxed.environment.live import LiveThings
from gen_tests.sandboxed.environment.logs import Logs
from gen_tests.sandboxed.environment.outside import Outside
from gen_tests.sandboxed.environment.setups import add_setups
from gen_tests.sandboxed.environment.stores import Store
from gen_tests.sandboxed.environment.threads import Threads
from gen_tests.sandboxed.observe.facts import Describer, ranked
from gen_tests.sandboxed.shapes.chooser import ShapeChooser
from gen_tests.sandboxed.subject.project import Project
from gen_tests.support.clock import Clock, frozen
from gen_tests.support.diversion import divert_sockets, divert_writes
from gen_tests.support.ownership import STANDARD_LIBRARY, is_importing, is_project
from gen_tests.support.process_state import loggers

KEPT_VARIABLES = ("TZ", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MPLBACKEND", "BROWSER")

TERMINAL = {"COLUMNS": "80", "LINES": "24"}  # as the guard of a written test sets them
SOLVER = "solver"  # among the parts that a test has touched
DEPRECATIONS = (DeprecationWarning, PendingDeprecationWarning, FutureWarning)


class World:
    def __init__(
        self,
        scratch: str,
        package: str,
        made_up: list[str],
        borrowed: list[str],
        private: PrivateFiles,
    ) -> None:
        """`made_up` and `borrowed` name the import's variables: ours, and the shell's."""
        self.scratch = self.folder = scratch
        self.guard = Guard(scratch, package, private["root"])
        self.guard.private = private["hidden"]
        self.hiding = Hiding(private, scratch)
        self.guard.on_import_read = self.hiding.refuse_unwrapped
        self.fixtures = Fixtures(self.guard)
        self.stores: list[Store] = []
        self.after_each: list[Callable[[], None]] = []  # test, whatever it has touched
        self._package, self._made_up, self._root = package, made_up, private["root"]
        self.borrowed_values = [os.environ[name] for name in borrowed]
        self.import_reads: list[tuple[str, str]] = []  # each variable, and the file that asked
        self.fixture_lines: list[Code] = []
        self.generators: list[tuple[object, Callable[[], None]]] = []  # each with its seeding
        self.mocked: list[str] = []
        self._patches = stand_ins.Patches()
        self._lines: dict[str, Code] = {}  # of the fixture, each written if a test touches its pin
        self._warnings: list[type] = []
        self._printed_before = 0, 0  # the lengths of both streams before the last call
        self._variables_read: set[str] = set()
        self._environment: dict[str, str] = {}
        self._environment_before: dict[str, str] = {}
        self._files_before: effects.Files = {}
        self._out, self._err = streams.Output(), streams.Output()
        self._clock, self._time_before = Clock(), 0.0
        self.logs = Logs()
        self.loop = EventLoop()

    def begin_import(self) -> None:
        warnings.simplefilter("ignore")
        self.guard.install()
        self.hiding.install()
        divert_writes(self._patches, f"{self.scratch}/tmp", self.guard.is_written_outside)
        divert_sockets(self._patches, lambda: is_importing(self._package))
        streams.watch_environment(
            lambda: self.guard.is_importing and is_importing(self._package),
            lambda name, reader: self.import_reads.append((name, reader)),
        )

    def add_setups(self, shapes: ShapeChooser, named: list[str]) -> list[Any]:
        """Returns the originals of the named mocks."""
        self._project, self._sources = shapes.project, shapes.sources
        shapes.project.naming.stand_ins.update(stand_ins.by_reference(self._patches))
        shapes.project.naming.stand_ins[template("fake_clock")] = self._clock
        self._setups = add_setups(shapes)
        self._wait = clocks.add_wait(shapes.builder, shapes.project)
        self.loop.add_setup(shapes.builder)
        self.logs.add_setups(shapes.builder, shapes.project)
        self._file_needs = FileNeeds(shapes, self._setups["file"][0])
        self.built, named = shapes.doubles.built, named + plugin_finders(shapes.project)
        self._named = [Patches(shapes, shapes.doubles).named(name) for name in named]
        self._outside = Outside(shapes)
        self.mocked = self._outside.faked + named
        return [callee.real for callee, _ in self._named]

    def _limit_reading(self, project: Project) -> None:
        guard = self.guard
        folders = {sys.prefix, sys.base_prefix, os.path.dirname(project.path), *sys.path}
        folders = {f"{f}/" for f in folders - {"", "/", "/usr"} if not f.startswith(self.scratch)}
        homes = f"{sys.prefix}/", f"{sys.base_prefix}/", STANDARD_LIBRARY
        installed = {f for f in folders if "-packages/" in f or f.startswith(homes)}
        guard.installed = (*installed, *SYSTEM_DATA)
        guard.local = tuple(sorted(folders - installed))

    def enter_examples(self, project: Project, root: str) -> None:
        """In their own process, which may touch what a test may, and read the docs in `root`."""
        guard, folder = self.guard, f"{self.scratch}/examples"
        guard.is_importing = False
        self._patches.undo()
        self._limit_reading(project)
        guard.local += (f"{root}/",)
        os.mkdir(folder)
        os.chdir(folder)
        guard.folder = tempfile.tempdir = os.environ["HOME"] = os.environ["TMPDIR"] = folder
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), io.StringIO(), io.StringIO()
        guard.is_alert = True

    def end_import(self, project: Project) -> None:
        guard, naming = self.guard, project.naming
        guard.is_importing = False
        self._patches.undo()
        self.hiding.uninstall()
        self._limit_reading(project)
        guard.on_missing_file = self._file_needs.on_missing
        guard.on_listing = self._file_needs.on_listing
        guard.on_fixed_path = self._need_fixed_file
        self._fixed_paths = project.fixed_paths()
        for callee, setup in self._named:
            setattr(callee.owner, callee.name, streams.tripwire([setup]))
        dates = datetime.date, datetime.datetime
        for pin, value in [(pin, naming.evaluate(pin.source)) for pin in clocks.find_pins(project)]:
            part, real = str(pin.line), getattr(pin.owner, pin.name)
            if real in dates:
                setattr(pin.owner, pin.name, frozen(real, self._noting(part, self._clock.now)))
            else:
                setattr(pin.owner, pin.name, self._noting(part, value))
            self._lines[part] = pin.line
        for owner, name in clocks.solvers_in(project):
            setattr(owner, name, self._noting(SOLVER, getattr(owner, name)))
        self._outside.install()
        self.fixture_lines += self._outside.fixture_lines
        self.loop.watch(project)
        self.logs.watch(project)
        for generator, line in clocks.seedings(project):
            self.fixture_lines.append(line)
            self.generators.append((generator, naming.function(line, 0)))
        self._paths = list(ImportPaths(project, self._sources, guard, self.scratch).pins())
        pins = [*constant_pins(project, self._sources)] if self.import_reads else []
        used = [
            pin for pin in (*pins, *self._paths) if project.may_read(pin.owner, pin.global_name())
        ]
        lines = {(id(pin.owner), pin.name): pin.line for pin in used}.values()
        private = (self.scratch, f"{self._root}/", *self.borrowed_values)
        self.fixture_lines += [
            line for line in lines if not any(p in text for p in private for text in line.texts())
        ]
        self.fixture_lines += process.fixture_lines(project)
        self.live = LiveThings(project, guard)
        self.fixture_lines += self.live.filled_caches

    def settle(self, index: int) -> bool:
        """Called once for each island, before its workers. True if that changed the project."""
        self.folder = self.guard.folder = tempfile.tempdir = f"{self.scratch}/work{index}"
        naming = self._project.naming
        naming.stand_ins[TMP_PATH] = Path(self.folder)
        for pin in self._paths:
            with contextlib.suppress(AttributeError, TypeError):  # the last runs drop its line
                setattr(pin.owner, pin.name, naming.evaluate(pin.source))
        return bool(self._paths)

    def _noting(self, part: str, function: Callable[..., Any]) -> Callable[..., Any]:
        is_sleep = function == self._clock.sleep
        is_clock = getattr(function, "__self__", None) is self._clock and not is_sleep

        def noted(*args: Any, **kwargs: Any) -> Any:
            self.guard.touch(part)
            if is_sleep:
                _native.change()
            elif is_clock and self._wait is not None:
                _native.need(self._wait, None)
            return function(*args, **kwargs)

        return noted

    def enter(self, on_import: Callable[[str], None]) -> None:
        """Called in each new worker."""
        guard = self.guard
        self._module_count = len(sys.modules)

        def note_import(name: str) -> None:
            _native.touch()
            on_import(name)

        guard.on_import = note_import
        # The user's variables may hold secrets, which must never end up in an assertion.
        kept = (*KEPT_VARIABLES, *self._made_up)
        self._environment = {name: os.environ[name] for name in kept if name in os.environ}
        self._environment |= dict.fromkeys(("HOME", "TMPDIR"), self.folder) | TERMINAL
        streams.watch_environment(_native.is_recording, self._note_variable)
        for name in ("stat", "lstat", "access"):
            setattr(os, name, guard.watching(getattr(os, name)))
        os.closerange = os.dup2 = streams.tripwire([])
        sys.stdin = streams.unset_input(self._setups["input"])
        sys.argv = streams.unset_arguments(self._setups["arguments"])
        sys.unraisablehook = lambda _: None
        threading.excepthook = lambda _: None
        warnings.simplefilter("always")
        warnings.showwarning = self._note_warning
        for handler in {handler for logger in loggers() for handler in logger.handlers}:
            handler.addFilter(lambda _: False)  # as the guard of a written test does
        logging.root.addHandler(self.logs)
        self._threads = Threads(self._package)
        self._threads.watch()
        guard.touched |= {"files", "environment"}
        self.reset()

    def reset(self) -> bool:
        """False if this worker cannot be made clean again."""
        touched = self.guard.touched
        is_closed = self.loop.reset()
        self.undo_patches()
        self.built.doubles.clear()
        self.live.reset()
        self._clock.elapsed = 0
        self.guard.last_refusal = ""
        is_torn_down = self.fixtures.tear_down()
        sys.stdout, sys.stderr = self._out, self._err
        self._out.clear()
        self._err.clear()
        self._warnings.clear()
        self.logs.reset()
        self._variables_read.clear()
        if "files" in touched:
            self._empty_folder()
        if "environment" in touched:
            self._restore_environment()
        if has_strays := self._threads.has_strays():
            _native.discard()
        self._threads.was_one_left = False
        late, self._module_count = len(sys.modules) - self._module_count, len(sys.modules)
        # Putting the project's state back would undo a part of that import.
        is_whole = late <= 0 or not any(map(self._is_own, list(sys.modules.values())[-late:]))
        is_clean = (
            is_whole
            and is_closed
            and is_torn_down
            and not has_strays
            and not self._threads.is_crowded()
        )
        touched.clear()
        return is_clean

    def _is_own(self, module: object) -> bool:
        return type(module) is ModuleType and is_project(vars(module), self._package)

    def _restore_environment(self) -> None:
        for name in os.environ.keys() - self._environment.keys():
            del os.environ[name]
        for name, value in self._environment.items():
            if os.environ.get(name) != value:
                os.environ[name] = value

    def undo_patches(self) -> None:
        self._patches.undo()

    def _empty_folder(self) -> None:
        with contextlib.suppress(OSError):
            if not os.access(self.folder, os.R_OK | os.W_OK | os.X_OK):
                remove_tree(self.folder)
                os.mkdir(self.folder)
            for entry in list(os.scandir(self.folder)):
                if entry.is_dir(follow_symlinks=False):
                    remove_tree(entry.path)
                else:
                    os.unlink(entry.path)
            os.chdir(self.folder)

    def _need_fixed_file(self, path: str) -> bool:
        """Only for a path that the code itself names, and not one that the search made up."""
        is_fixed = path.startswith(self._fixed_paths) and not self.folder.startswith(path)
        root = next((root for root in self.guard.local if path.startswith(root)), None)
        if root and os.path.basename(path) in self._project.texts:  # it is beside the code
            is_fixed, path = True, f"*/{path.removeprefix(root)}"
        for setup in self._setups["fixed_file"] if is_fixed else ():
            _native.need(setup, path)
        return is_fixed

    def _note_variable(self, name: str, reader: str) -> None:
        is_ours = name in self._environment
        if not is_ours and self._project.owns_file(reader) and str(name).isidentifier():
            self.guard.touch("variables")
            self._variables_read.add(name)
            _native.need(self._setups["variable"][0], name)

    def _note_warning(self, message: Any, category: type, *_: Any, **__: Any) -> None:
        if not _native.is_recording() or category is ResourceWarning:
            return
        if any(provider.marks_nonsense(str(message)) for provider in libraries.loaded()):
            return _native.discard()
        frame = sys._getframe(1)
        while frame.f_back and str(frame.f_globals.get("__name__")).endswith("warnings"):
            frame = frame.f_back
        # What a library deprecates changes with its version, and is no promise of the project.
        is_foreign = not self._project.owns_file(frame.f_code.co_filename)
        if not (is_foreign and issubclass(category, DEPRECATIONS)):
            self._warnings.append(category)
            _native.warn()
        return None

    def before_call(self) -> None:
        for store in self.stores:
            store.before_call()
        self.logs.start_call()
        self._time_before = self._clock.elapsed
        self._printed_before = self._out.tell(), self._err.tell()
        touched = self.guard.touched
        self._files_before = effects.read_files(self.folder) if "files" in touched else {}
        is_changed = "environment" in touched
        self._environment_before = dict(os.environ) if is_changed else self._environment

    def facts(self, describer: Describer, setups: list[Any]) -> list[Fact] | None:
        """None if the test cannot be written safely. `setups` has an entry for each statement."""
        if self._threads.has_strays() or len(set(self._warnings)) > 1:
            return None
        has_output = self._out.tell() or self._err.tell()
        if not (self.guard.touched or has_output or self._warnings or self._patches.are_active()):
            return list(self.loop.facts(describer))
        return [*self._changes(describer, setups), *self.loop.facts(describer)]

    def has_a_thread_at_work(self) -> bool:
        return self._threads.is_one_at_work()

    def has_left_a_thread(self) -> bool:
        """After `facts`. How far that thread has come with its work is a race."""
        return self._threads.was_one_left

    def has_solved(self) -> bool:
        return SOLVER in self.guard.touched

    def variable_facts(self, describer: Describer) -> Iterator[Fact]:
        if "environment" in self.guard.touched:
            for name, value in sorted(os.environ.items() - self._environment_before.items())[:3]:
                yield from describer.describe(template("os.environ").at(name), value, 1)

    def resets(self) -> list[Code]:
        """The fixture's statements that the present test needs."""
        lines = [self._lines[part] for part in sorted(self.guard.touched & self._lines.keys())]
        unset = template("monkeypatch.delenv(_0, raising=False)")
        return (
            lines
            + self.live.resets
            + list(map(unset.fill, sorted(self._variables_read & self._project.texts)))
        )

    def _changes(self, describer: Describer, setups: list[Any]) -> Iterator[Fact]:
        if self._warnings:
            category = self._project.naming.of_nearest(self._warnings[0])
            warns = template("pytest.warns").call(category)
            yield Fact(FactKind.CONTEXT, named("warns"), Relation.WITHIN, warns)
        captured = template("capsys.readouterr()")
        # Reading the capture empties it, so one assertion is all there can be.
        if self._out.tell() > self._printed_before[0]:
            yield next(describer.describe(captured.dot("out"), self._out.getvalue(), 1))
        elif self._err.tell() > self._printed_before[1] and "stderr" in self._project.own_words:
            yield next(describer.describe(captured.dot("err"), self._err.getvalue(), 1))
        if "files" in self.guard.touched:
            after = effects.read_files(self.folder)
            yield from effects.file_facts(self._files_before, after, describer)
        yield from self.variable_facts(describer)
        if (elapsed := self._clock.elapsed) > self._time_before:
            for fact in describer.describe(template("fake_clock.elapsed"), elapsed):
                yield ranked(fact, FactKind.EXTRA)
        for index, made in enumerate(setups):
            yield from self._outside.facts(code.earlier(index), made, describer)
            yield from effects.written_facts(code.earlier(index), made, describer)
