"""The main process's handle on a zygote: one imported module, ready to run tests."""

import builtins
import keyword
import sys
from typing import Any

from gen_tests import _native
from gen_tests.errors import CannotImportError, UserError
from gen_tests.host.confinement import Child, Confinement
from gen_tests.host.flags import words_of
from gen_tests.host.imports import ImportVariables, failed_import, harmful_import
from gen_tests.host.output import Destination
from gen_tests.host.targets import Target
from gen_tests.host.upkeep.guarding import guard_call, support_path_line
from gen_tests.model.code import (
    Code,
)
from gen_tests.model.messages import loads
from gen_tests.model.reader import template

SECONDS_FOR_ANALYSIS = 300
RESERVED_NAMES = {
    *keyword.kwlist,
    *(name for name in dir(builtins) if name[0].isupper()),
    *"list tuple set dict str bytes int float bool len iter next sorted isinstance".split(),
    *"callable repr hash range slice max sum open abs round reversed format".split(),
    *["request", "caplog", "capsys", "monkeypatch", "tmp_path", "isolated", "guarded"],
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
        job: dict[str, Any] = {
            "module": target.alias or target.name,
            "path": str(target.path),
            "roots": list(map(str, target.roots)),
            "location": destination.source_of_path(target.path) if target.alias else None,
            "options": {name: words_of(value) for name, _, _, value in options.describe()},
            "islands": islands,
            "channels": self._channels.descriptor,
        }
        job |= {"test_files": [], "samples": {}, "old_path": "", "laws": [], **extras}
        self.job = job
        self.variables = ImportVariables()
        self.reply = self._import(confinement)
        self.catalog: dict[str, Any] = self.reply["catalog"]

    def _import(self, confinement: Confinement) -> dict[str, Any]:
        variables, failure = self.variables, None
        while True:
            self._start(confinement)
            try:
                reply = self._await_reply(self._zygote)
                if "import_error" not in reply:
                    return reply
            except BaseException:
                self.close()
                raise
            self.close()
            if failure is None or not variables.has_guessed:  # a guess may cause a new error
                failure = failed_import(self.target, reply, list(variables.made_up))
            if not variables.adjust(reply["import_error"], reply["reads"]):
                raise failure

    def _start(self, confinement: Confinement) -> None:
        made_up, borrowed = self.variables.made_up, self.variables.borrowed
        job = self.job | {"made_up": list(made_up), "borrowed": list(borrowed)}
        environment = {**made_up, **borrowed, "PYTHONHASHSEED": "0", "TZ": "UTC"}
        scratch = confinement.new_scratch()
        # Sets of objects are ordered by address, so fixed addresses help runs to repeat.
        _native.fix_addresses(True)
        try:
            self._zygote = Child(
                confinement, "gen_tests.sandboxed.entry.zygote", scratch, job, environment
            )
        finally:
            _native.fix_addresses(False)

    def close(self) -> None:
        self._zygote.stop()

    def new_session(self, options: _native.Options) -> _native.Session:
        catalog = _native.Catalog(self.catalog)
        return _native.Session(catalog, options, self._channels, self._zygote.pid)

    def _await_reply(self, zygote: Child) -> dict[str, Any]:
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
        reply: dict[str, Any] = loads(data)
        if "usage_error" in reply:
            raise UserError(reply["usage_error"])
        for refusal in reply["refusals"] if "import_error" not in reply else ():
            if refusal["harms"]:
                raise harmful_import(self.target, f"`{refusal['call']}`", refusal["place"])
        return reply

    def guard_call(self) -> Code:
        return guard_call(self.job["module"], self.variables.made_up, self.reply["writes"])

    def guarded_packages(self) -> set[str]:
        """Those whose import is the project's doing."""
        own = {self.job["module"].partition(".")[0]} - sys.stdlib_module_names
        return {*self.reply["local_packages"], *own}

    def file_context(self) -> _native.FileContext:
        packages: dict[str, str] = self.reply["local_packages"]
        roots = [root for root in reversed(self.target.roots) if str(root) in packages.values()]
        insert = template("sys.path.insert(0, str(_0))")
        path_setup = [insert.fill(self._destination.source_of_path(root)) for root in roots]
        context = _native.FileContext()
        context.module, context.aliases = self.target.name, self.reply["aliases"]
        context.standard_modules = set(sys.stdlib_module_names)
        context.reserved_names, context.project_packages = RESERVED_NAMES, self.guarded_packages()
        context.path_setup = [*path_setup, support_path_line(self._destination.depth)]
        context.guard, context.resets = self.guard_call(), set(self.reply["fixture_lines"])
        return context
