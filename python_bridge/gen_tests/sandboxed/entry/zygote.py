"""Confines itself, imports the target once, and forks a supervisor for each channel.

It writes one JSON reply to the main process: the catalog, or why the import failed. Each
supervisor then forks a worker, and another whenever that one ends.
"""

import contextlib
import gc
import importlib
import os
import signal
import sys
import traceback
from typing import Any, NoReturn

from gen_tests import _native
from gen_tests.model.messages import dumps
from gen_tests.model.stages import Stage, follow
from gen_tests.sandboxed import providers
from gen_tests.sandboxed.analysis.catalog import Analysis, analyse
from gen_tests.sandboxed.analysis.project import Project
from gen_tests.sandboxed.environment import process
from gen_tests.sandboxed.environment.mocks import UnknownNameError
from gen_tests.sandboxed.environment.world import World
from gen_tests.sandboxed.properties.attack import aim_at_laws
from gen_tests.sandboxed.startup import confine, read_job
from gen_tests.sandboxed.subject.instrumenting_loader import InstrumentingLoader
from gen_tests.sandboxed.subject.revision import Revision
from gen_tests.sandboxed.subject.runtime import Runtime
from gen_tests.support.ownership import is_project
from gen_tests.syntax.exclusions import Exclusions
from gen_tests.syntax.goals import Goals
from gen_tests.syntax.trees import read_source

TICK_SECONDS = 0.005  # the interval of `set_timer` in worker.cpp


class Zygote:
    def __init__(self, job: dict[str, Any]) -> None:
        self._job = job
        self._options = _native.Options()
        for name, words in job["options"].items():
            self._options.set(name, words)
        self._channels = _native.Channels(job["islands"], job["channels"])
        self._world = World(
            job["scratch"], job["module"].partition(".")[0], job["made_up"], job["borrowed"]
        )

    def prepare(self) -> dict[str, Any]:
        job, options, world = self._job, self._options, self._world
        path = job["path"]
        exclusions = Exclusions(read_source(path), job["module"], options.include, options.exclude)
        loader = InstrumentingLoader(job["module"], path, exclusions, options.boundary_goals)
        sys.path[:] = [*job["roots"], *(entry for entry in sys.path if entry != os.getcwd())]
        sys.argv = [path]
        world.begin_import()
        try:
            module = loader.load()
        except BaseException as error:
            reads = [
                {
                    "name": name,
                    "is_set": os.environ.get(name) is not None,
                    "is_direct": _is_own(file, job),
                }
                for name, file in world.import_reads[:]
            ]
            return {
                "import_error": _describe(error, path),
                "refusals": world.guard.refusals,
                "reads": reads,
            }
        blocked, refusals = list(world.guard.blocked), list(world.guard.refusals)
        writes = world.guard.writes_on_import
        os.write(job["reply"], b"\n")  # the import is over, and so is its time limit
        project = Project(module, path, job["roots"], job["location"], job["test_files"])
        try:
            analysis = analyse(project, loader.goals, exclusions, options, world, job["samples"])
        except UnknownNameError as error:
            return {"usage_error": str(error)}
        if job["laws"]:
            aim_at_laws(analysis.builder, job["laws"])
            analysis.rest["seeds"] = []
        problem = self._add_revision(analysis, loader.goals) if job["old_path"] else ""
        world.end_import(project)
        self._project, self._runtime = project, Runtime(analysis, world)
        catalog = analysis.as_data()
        self._catalog = _native.Catalog(catalog)
        return {
            "catalog": catalog,
            "revision_error": problem,
            "blocked": blocked,
            "refusals": refusals,
            "writes": writes,
            "skipped": analysis.builder.skipped,
            "mocked": world.mocked,
            "fixture_lines": world.fixture_lines,
            "aliases": {p.library: p.alias for p in providers.loaded() if p.alias},
            "uses_sets": project.uses_sets(),
            "local_packages": project.local_packages(),
        }

    def _add_revision(self, analysis: Analysis, goals: Goals) -> str:
        job = self._job
        try:
            analysis.revision = Revision(analysis.project.module, job["path"], job["old_path"])
        except BaseException as error:
            return str(_describe(error, job["path"])["text"])
        changed = {line for first, end in job["changed"] for line in range(first, end)}
        analysis.revised_goals = [
            g for g in goals.of_statement.values() if goals.all[g].line in changed
        ]
        return ""

    def serve(self) -> NoReturn:
        gc.freeze()
        gc.disable()  # workers collect between tests, so no finaliser runs in the wrong one
        for index in range(self._job["islands"]):
            if _fork() == 0:
                self._supervise(index)
        os.wait()
        os._exit(1)

    def _supervise(self, index: int) -> NoReturn:
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
        if self._world.settle(index):
            self._runtime.take_state()
        while True:
            worker = _fork()
            if worker == 0:
                self._work(index)
            for name in _native.supervise(self._channels, index, worker).split():
                with contextlib.suppress(BaseException):
                    importlib.import_module(name.decode())
            gc.freeze()

    def _work(self, index: int) -> NoReturn:
        os.dup2(1, 2)
        _native.confine(self._job["layer"], Stage.WORKER, self._job["scratch"])
        _native.limit_resources(self._options.memory_limit_mb)
        self._world.enter(lambda name: _native.note_import(self._channels, index, name))
        for reset in self._runtime.resets:
            reset()
        signal.signal(signal.SIGALRM, _native.on_tick)
        signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS)  # as tests will find it
        self._runtime.resets += process.restorers(self._project)
        _native.work(self._channels, index, self._catalog, self._options, self._runtime)


def _fork() -> int:
    parent = os.getpid()
    child = os.fork()
    if child == 0:
        follow(parent)
    return child


def _is_own(file: str, job: dict[str, Any]) -> bool:
    package = job["module"].partition(".")[0]
    return f"/{package}/" in file or is_project({"__file__": file}, package)


def _describe(error: BaseException, path: str) -> dict[str, Any]:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == path]
    return {
        "text": traceback.format_exception_only(error)[-1].strip()[:300],
        "line": lines[0] if lines else None,
        "missing": error.name if isinstance(error, ModuleNotFoundError) else None,
        "exits": isinstance(error, SystemExit | EOFError),
    }


def main() -> None:
    job = read_job()
    zygote = Zygote(job)
    confine(job, Stage.ZYGOTE)
    reply = zygote.prepare()
    with open(job["reply"], "w") as pipe:
        pipe.write(dumps(reply))
    if "catalog" in reply:
        zygote.serve()
    os._exit(0)


if __name__ == "__main__":
    main()
