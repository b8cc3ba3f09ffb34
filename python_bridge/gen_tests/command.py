"""Runs the modules on all cores, and keeps the terminal and Ctrl-C alive meanwhile."""

import contextlib
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from importlib.metadata import version
from pathlib import Path

from gen_tests import _native
from gen_tests.confinement import Confinement
from gen_tests.errors import ExitStatus
from gen_tests.output import OutputFolder
from gen_tests.pipeline import ModuleRun
from gen_tests.report import check_report_path, write_report
from gen_tests.settings import load_options, parse_arguments, usable_cores
from gen_tests.targets import find_targets
from gen_tests.terminal import Terminal


def run_command(words: list[str]) -> ExitStatus:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(AttributeError):
            stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    arguments = parse_arguments(words)
    if arguments.version:
        print(f"gen-tests {version('gen-tests')}")
        return ExitStatus.SUCCESS
    options = load_options(arguments)
    targets = find_targets(arguments.targets)
    output = OutputFolder(options.out)
    if options.report:
        check_report_path(Path(options.report))
    jobs = options.jobs or usable_cores()
    terminal = Terminal(options.explain)

    with contextlib.closing(Confinement(options.sandbox)) as confinement:
        # Cores go to modules first, and what is left over to islands.
        each, extra = divmod(max(jobs, len(targets)), len(targets))
        runs = [
            ModuleRun(target, options, confinement, output, islands=each + (index < extra))
            for index, target in enumerate(targets)
        ]
        _handle_signals(runs, confinement)
        _run_all(runs, jobs, terminal)
    if options.report:
        write_report(Path(options.report), runs, options, jobs, confinement.layer)
    terminal.summary(runs, confinement.layer, options.out)

    if any(run.is_interrupted for run in runs):
        return ExitStatus.INTERRUPTED
    has_findings = any(run.entry and run.entry["findings"] for run in runs)
    status = ExitStatus(options.fail_on_findings and has_findings)
    return max([status, *(run.error.status for run in runs if run.error)])


def _run_all(runs: list[ModuleRun], jobs: int, terminal: Terminal) -> None:
    unreported = list(runs)
    with ThreadPoolExecutor(1) as background:
        work = background.submit(_native.run_in_parallel, len(runs), jobs, lambda i: runs[i].run())
        while unreported:
            if wait([work], timeout=0.1).done:
                work.result()
            for run in [run for run in unreported if run.phase == "done"]:
                unreported.remove(run)
                terminal.result(run)
            terminal.progress(runs)


def _handle_signals(runs: list[ModuleRun], confinement: Confinement) -> None:
    def stop_now(number: int, _: object) -> None:
        confinement.close()
        os.write(2, b"\n")
        os._exit(128 + number)

    def finish_early(*_: object) -> None:
        signal.signal(signal.SIGINT, stop_now)
        for run in runs:
            run.interrupt()
        os.write(2, b"\nWriting what has been found. Press Ctrl-C again to stop at once.\n")

    signal.signal(signal.SIGINT, finish_early)
    signal.signal(signal.SIGTERM, stop_now)
