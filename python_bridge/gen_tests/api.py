"""The public Python API. `docs/formats.md` explains the keys of a report."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from gen_tests.model.report import Finding, ModuleReport, Mutants, Report

__all__ = ["Error", "Finding", "ModuleReport", "Mutants", "Report", "generate"]

Word = str | os.PathLike[str]


class Error(Exception):
    """Bad usage or input. The message names the cause and the fix."""


def generate(
    *targets: Word, cwd: Word | None = None, **options: bool | float | Word | Sequence[Word]
) -> Report:
    """Write tests for `targets`. Options are named as the flags are: `total_budget=60`.

    It runs in a process of its own, so it is safe to call from threads and event loops. A module
    that fails is listed under `errors`; bad usage raises `Error`.
    """
    flags = []
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            flags.append(f"--{'' if value else 'no-'}{flag}")
        else:
            items = value if isinstance(value, list | tuple) else [value]
            flags += [f"--{flag}={item}" for item in items]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(cwd or ".", str(options.get("report", f"{folder}/report.json"))).absolute()
        command = [sys.executable, "-m", "gen_tests", *flags, f"--report={path}", "--", *targets]
        before = path.stat().st_ino if path.exists() else None
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
        if not path.exists() or path.stat().st_ino == before:
            raise Error(done.stderr.strip().removeprefix("error: "))
        report: Report = json.loads(path.read_bytes())
    report["status"] = done.returncode
    return report
