"""The paths that a suite's calls take, as the main process asks for them."""

import argparse
import contextlib
import marshal
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gen_tests.errors import UserError
from gen_tests.settings import Parser, command_parser
from gen_tests.suites.measurement import check_plugins, check_tests
from gen_tests.targets import Target, find_targets


@dataclass
class Function:
    target: Target
    name: str
    line: int
    end: int
    is_property: bool
    paths: list[dict[str, Any]]  # most frequent first

    @property
    def calls(self) -> int:
        return sum(path["calls"] for path in self.paths)


@dataclass
class Watch:
    tests: list[dict[str, Any]]
    functions: list[Function]  # those that were called
    seconds: float  # that the tests took, once they were collected

    def outcomes(self) -> str:
        statuses = [test["status"] for test in self.tests]
        return ", ".join(f"{statuses.count(status):,} {status}" for status in sorted(set(statuses)))


def watch_parser(command: str, description: str, options: str) -> Parser:
    note = " The suite runs as it would under pytest or unittest, with no sandbox."
    parser = command_parser(command, description + note, options)
    add = parser.add_argument
    add("targets", nargs="+", metavar="TARGET", help="a file, a folder, a module or a package")
    add("--tests", action="append", required=True, help="a file, a folder or a dotted name")
    return parser


def _run_suite(arguments: argparse.Namespace, folder: Path) -> tuple[list[Target], dict[str, Any]]:
    """The child starts up while the targets are checked, and runs nothing until it has its job."""
    result, log = folder / "result", folder / "log"
    command = [sys.executable, "-m", "gen_tests.suites.watching"]
    with (
        log.open("wb") as output,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, stderr=output) as child,
    ):
        try:
            targets = find_targets(arguments.targets, whole_packages=True, checks_all=True)
            check_tests(arguments.tests, "--tests")
            roots = [str(root) for target in targets if not target.alias for root in target.roots]
            job = {
                "paths": [str(target.path) for target in targets],
                "roots": list(dict.fromkeys(roots)),
                "tests": arguments.tests,
                "result": str(result),
            }
            child.communicate(marshal.dumps(job))
        finally:
            child.kill()
    with contextlib.suppress(FileNotFoundError, EOFError):
        return targets, marshal.loads(result.read_bytes())
    last = " | ".join(log.read_text(errors="replace").strip().splitlines()[-3:])
    check_plugins(last)
    raise UserError(f"the tests did not run to their end: {last[-500:]}")


def watch(arguments: argparse.Namespace) -> Watch:
    with tempfile.TemporaryDirectory() as folder:
        targets, seen = _run_suite(arguments, Path(folder))
    if not any(os.path.exists(test.get("file", "")) for test in seen["tests"]):
        cause = [*seen["errors"], "it has none"][0]
        raise UserError(f"no test could be run from {arguments.tests[0]}: {cause}")
    for error in seen["errors"]:
        print(f"note: cannot load {error}", file=sys.stderr)
    functions = [
        Function(targets[f["module"]], f["name"], f["line"], f["end"], f["is_property"], [])
        for f in seen["functions"]
    ]
    for path in sorted(seen["paths"], key=lambda path: (-path["calls"], path["lines"])):
        functions[path["function"]].paths.append(path)
    called = [function for function in functions if function.paths]
    called.sort(key=lambda function: (function.target.name, function.line))
    return Watch(seen["tests"], called, round(seen["seconds"], 3))
