"""The JSON report. `docs/usage.md` lists its keys."""

import json
import platform
from importlib.metadata import version
from pathlib import Path

from gen_tests import _native
from gen_tests.errors import UserError
from gen_tests.output import check_writable, write_atomically
from gen_tests.pipeline import ModuleRun
from gen_tests.stages import Layer

SCHEMA = 1


def check_report_path(path: Path) -> None:
    check_writable(path.absolute().parent, "--report")
    try:
        is_empty = not path.exists() or (path.is_file() and not path.stat().st_size)
        is_ours = is_empty or (
            path.is_file() and json.loads(path.read_bytes())["tool"] == "gen-tests"
        )
    except (OSError, ValueError, LookupError, TypeError):
        is_ours = False
    if not is_ours:
        raise UserError(f"{path} exists and is not one of our reports; give --report another name")


def write_report(
    path: Path, runs: list[ModuleRun], options: _native.Options, jobs: int, layer: Layer
) -> None:
    packages = {name: version(name) for name in ("gen-tests", "pytest", "coverage")}
    report = {
        "schema": SCHEMA,
        "tool": "gen-tests",
        "versions": packages | {"python": platform.python_version()},
        "seed": options.seed,
        "options": {name: value for name, _, _, value in options.describe()} | {"jobs": jobs},
        "sandbox": layer.name.lower(),
        "modules": [run.entry for run in runs if run.entry],
        "errors": [{"module": r.target.name, "message": str(r.error)} for r in runs if r.error],
    }
    write_atomically(path, json.dumps(report, indent=1) + "\n")
