"""The main process's handle on a zygote: one imported module, ready to run tests."""

import builtins
import json
import keyword
import os
import shlex
import sys
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from gen_tests import _native
from gen_tests.confinement import Child, Confinement
from gen_tests.errors import CannotImportError, UserError
from gen_tests.flags import words_of
from gen_tests.marks import marked
from gen_tests.output import Destination
from gen_tests.targets import Target, project_root
from gen_tests.verification import harmful_import

SECONDS_FOR_ANALYSIS = 300
RESERVED_NAMES = {
    *keyword.kwlist,
    *(name for name in dir(builtins) if name[0].isupper()),
    *"list tuple set dict str bytes int float bool len iter next sorted isinstance".split(),
    *"callable repr hash range slice max sum open abs round reversed format".split(),
    *["request", "capsys", "monkeypatch", "tmp_path", "isolated"],
}


class SubjectProcess:
    def __init__(
        self,
        confinement: Confinement,
        target: Target,
        destination: Destination,
        options: _native.Options,
        islands: int,
        **extras: Any,
    ) -> None:
        self.target, self._destination, self._options = target, destination, options
        self._channels = _native.Channels(islands)
        job = {
            "module": target.alias or target.name,
            "path": str(target.path),
            "roots": list(map(str, target.roots)),
            "location": destination.source_of_path(target.path) if target.alias else "",
            "options": {name: words_of(value) for name, _, _, value in options.describe()},
            "islands": islands,
            "channels": self._channels.descriptor,
        }
        job |= {"test_files": [], "samples": {}, "old_path": "", "laws": [], **extras}
        self.job = job
        scratch = confinement.new_scratch()
        # Sets of objects are ordered by address, so fixed addresses help runs to repeat.
        _native.fix_addresses(True)
        try:
            environment = {"PYTHONHASHSEED": "0", "TZ": "UTC"}
            self._zygote = Child(confinement, "gen_tests.subject.zygote", scratch, job, environment)
        finally:
            _native.fix_addresses(False)
        try:
            self.reply = self._await_catalog(self._zygote)
        except BaseException:
            self.close()
            raise
        self.catalog: dict[str, Any] = self.reply["catalog"]

    def close(self) -> None:
        self._zygote.stop()

    def new_session(self, options: _native.Options) -> _native.Session:
        catalog = _native.Catalog(self.catalog)
        return _native.Session(catalog, options, self._channels, self._zygote.pid)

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

    def file_context(self) -> _native.FileContext:
        packages: dict[str, str] = self.reply["local_packages"]
        roots = [root for root in reversed(self.target.roots) if str(root) in packages.values()]
        insert = marked("<<sys:>>.path.insert(0, str(")
        return _native.FileContext(
            module=self.target.name,
            standard_modules=set(sys.stdlib_module_names),
            reserved_names=RESERVED_NAMES,
            project_packages=set(packages),
            path_setup=[f"{insert}{self._destination.source_of_path(root)}))" for root in roots],
            fixture_lines=set(self.reply["fixture_lines"]),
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
