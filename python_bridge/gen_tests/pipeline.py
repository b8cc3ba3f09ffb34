"""One module's way from import to written tests."""

import builtins
import json
import keyword
import os
import shlex
import sys
import time
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from gen_tests import _native
from gen_tests.analysis.model import Role
from gen_tests.confinement import Child, Confinement
from gen_tests.errors import CannotImportError, UserError
from gen_tests.instrument.goals import GoalKind
from gen_tests.marks import marked, plain
from gen_tests.output import OutputFolder
from gen_tests.settings import words_of
from gen_tests.targets import Target, parse, project_root
from gen_tests.verification import Verifier, harmful_import

SECONDS_FOR_ANALYSIS = 300
RESERVED_NAMES = {
    *keyword.kwlist,
    *(name for name in dir(builtins) if name[0].isupper()),
    *"list tuple set dict str bytes int float bool len iter next sorted isinstance".split(),
    *"callable repr hash range slice max sum open abs round reversed format".split(),
    *["request", "capsys", "monkeypatch", "tmp_path", "isolated"],
}


class ModuleRun:
    """The terminal reads `phase` and `session` from another thread."""

    def __init__(
        self,
        target: Target,
        options: _native.Options,
        confinement: Confinement,
        output: OutputFolder,
        islands: int,
    ) -> None:
        self.target, self.destination = target, output.destination(target)
        self._options, self._confinement, self._output = options, confinement, output
        self._islands = islands
        self.phase = "waiting"
        self.session: _native.Session | None = None
        self.goal_count = 0
        self.is_interrupted = False
        self.error: UserError | None = None
        self.entry: dict[str, Any] | None = None  # its part of the report

    def interrupt(self) -> None:
        self.is_interrupted = True
        if session := self.session:
            session.interrupt()

    def run(self) -> None:
        zygote = None
        try:
            if not self.is_interrupted:
                self.phase = "importing"
                parse(self.target.path)
                channels = _native.Channels(self._islands)
                zygote = self._start_zygote(channels)
                self.entry = self._generate(zygote, channels, self._await_catalog(zygote))
        except UserError as error:
            self.error = error
        except (OSError, RuntimeError) as error:
            self.error = UserError(f"cannot test {self.target.name}: {error}")
        finally:
            if zygote:
                zygote.stop()
            self.session, self.phase = None, "done"

    def _start_zygote(self, channels: _native.Channels) -> Child:
        target = self.target
        job = {
            "module": target.alias or target.name,
            "path": str(target.path),
            "roots": list(map(str, target.roots)),
            "location": self._output.source_of_path(target.path) if target.alias else "",
            "test_files": self._output.existing_tests(target) if self._options.seeds else [],
            "options": {name: words_of(value) for name, _, _, value in self._options.describe()},
            "islands": self._islands,
            "channels": channels.descriptor,
        }
        scratch = self._confinement.new_scratch()
        # Sets of objects are ordered by address, so fixed addresses help runs to repeat.
        _native.fix_addresses(True)
        try:
            environment = {"PYTHONHASHSEED": "0", "TZ": "UTC"}
            return Child(self._confinement, "gen_tests.subject.zygote", scratch, job, environment)
        finally:
            _native.fix_addresses(False)

    def _await_catalog(self, zygote: Child) -> dict[str, Any]:
        name, seconds = self.target.name, self._options.import_timeout
        start, in_time = zygote.read(seconds, until_first=True)
        if not in_time:
            raise CannotImportError(
                f"importing {name} took more than {seconds:g} s. Put its top-level work under "
                '`if __name__ == "__main__":`, or raise --import-timeout.'
            )
        data = (start + zygote.read(SECONDS_FOR_ANALYSIS)[0]).strip()
        if not data:
            step = "analysing" if start else "importing"
            raise CannotImportError(f"Python stopped while {step} {name}: {zygote.last_words()}")
        reply: dict[str, Any] = json.loads(data)
        if "usage_error" in reply:
            raise UserError(reply["usage_error"])
        if "import_error" in reply:
            raise CannotImportError(self._explain_import(reply["import_error"], reply["blocked"]))
        if reply["harms"]:
            raise harmful_import(self.target, f"`{reply['harms'][0]}`")
        return reply

    def _explain_import(self, error: dict[str, Any], blocked: list[str]) -> str:
        line = f" at line {error['line']}" if error["line"] else ""
        message = f"cannot import {self.target.name}{line}: {error['text']}"
        if error["missing"]:
            package = error["missing"].partition(".")[0]
            message += f"\n  The interpreter in use is {sys.executable}, and it lacks '{package}'."
            if python := _project_python(self.target):
                fix = f"{python} -m pip install {_own_source()} && {python} -m gen_tests ..."
                return f"{message}\n  The project has its own environment. Run there: {fix}"
            python = shlex.quote(sys.executable)
            return f"{message}\n  Install the package that provides it: {python} -m pip install ..."
        if blocked or error["exits"]:
            message += '\n  Put its top-level work under `if __name__ == "__main__":`.'
        return message

    def _generate(
        self, zygote: Child, channels: _native.Channels, reply: dict[str, Any]
    ) -> dict[str, Any]:
        catalog = reply["catalog"]
        self.goal_count = sum(goal["kind"] != GoalKind.BOUNDARY for goal in catalog["goals"])
        entry: dict[str, Any] = {"module": self.target.name, "goals": self.goal_count}
        entry |= {"executions": 0, "search_seconds": 0, "coverage": 0, "tests": 0, "findings": []}
        entry |= {"files": [], "mocked": reply["mocked"], "blocked": reply["blocked"]}
        callable_roles = (
            (Role.TARGET, Role.PRIVATE) if self._options.private_calls else (Role.TARGET,)
        )
        if not self.goal_count or not any(
            c["role"] in callable_roles for c in catalog["callables"]
        ):
            return entry | {"stop_reason": "nothing to test"}

        session = _native.Session(_native.Catalog(catalog), self._options, channels, zygote.pid)
        self.session, self.phase = session, "searching"
        if self.is_interrupted:
            session.interrupt()
        session.search()
        self.phase, started = "finishing", time.monotonic()
        # Half the budget and 10 s are promised. Runs bounded by executions must not be cut short.
        allowance = (session.status()[3] or 240) / 2 + 8 if not self.is_interrupted else 5
        session.finish(0.55 * allowance)
        zygote.stop()

        self.phase = "checking"
        verified = Verifier(
            self._confinement,
            session,
            self._file_context(reply),
            self.target,
            self.destination,
            self._output.treats_warnings_as_errors(),
            reply["uses_sets"],
            spare_seconds=0.7 * allowance - (time.monotonic() - started),
        ).run()
        files = {
            self.destination.tests: verified.tests,
            self.destination.findings: verified.findings,
        }
        for path, source in files.items():
            if source or verified.tests:
                self._output.write(path, source)
        entry |= session.summary()
        for miss in entry["misses"]:
            miss["error"] = miss["error"] and plain(miss["error"])
        return entry | {
            "coverage": round(verified.coverage, 1),
            "missing_lines": verified.missing_lines,
            "files": [os.path.relpath(path) for path, source in files.items() if source],
            "dropped_as_unstable": verified.unstable,
            "dropped_as_unsafe": verified.unsafe,
        }

    def _file_context(self, reply: dict[str, Any]) -> _native.FileContext:
        packages: dict[str, str] = reply["local_packages"]
        roots = [root for root in reversed(self.target.roots) if str(root) in packages.values()]
        insert = marked("<<sys:>>.path.insert(0, str(")
        return _native.FileContext(
            module=self.target.name,
            standard_modules=set(sys.stdlib_module_names),
            reserved_names=RESERVED_NAMES,
            project_packages=set(packages),
            path_setup=[f"{insert}{self._output.source_of_path(root)}))" for root in roots],
            fixture_lines=set(reply["fixture_lines"]),
        )


def _own_source() -> str:
    """What pip installed this copy from."""
    origin = json.loads(distribution("gen-tests").read_text("direct_url.json") or "{}")
    scheme = f"{origin['vcs_info']['vcs']}+" if "vcs_info" in origin else ""
    return shlex.quote(scheme + origin.get("url", "gen-tests"))


def _project_python(target: Target) -> str | None:
    """The interpreter of the project's virtual environment, if that is not ours."""
    root = project_root(target.path.parent)
    for folder in (os.environ.get("VIRTUAL_ENV"), root / ".venv", root / "venv"):
        python = Path(folder or "", "bin", "python")
        if folder and python.exists() and not os.path.samefile(folder, sys.prefix):
            return shlex.quote(str(python))
    return None
