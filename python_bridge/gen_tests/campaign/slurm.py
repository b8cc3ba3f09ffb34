"""Submits runs as job arrays. It needs no accounting, and nothing of ours stays running."""

import contextlib
import math
import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gen_tests.campaign.plan import Plan, Run
from gen_tests.campaign.task import allowance
from gen_tests.errors import UserError
from gen_tests.host.files import write_atomically

DEFAULT_LIMITS = {"MaxArraySize": 1001, "MaxJobCount": 10_000}
SECONDS_TO_MEASURE = 180  # for each suite, apart from its mutants
SECONDS_PER_MUTANT = 2
DIRECTIVES = {"partition": "partition", "account": "account", "memory": "mem"}


def _call(*command: str) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    except FileNotFoundError:
        fix = "Run this on the cluster, or use --backend local."
        raise UserError(f"Slurm's {command[0]} is not installed. {fix}") from None
    if done.returncode:
        raise UserError(f"{command[0]} failed: {' '.join(done.stderr.split())}")
    return done.stdout


def job_name(campaign_id: str) -> str:
    return f"gen-tests-{campaign_id}"


def queue(name: str) -> list[tuple[str, str]]:
    """The job and the state of each of our tasks that has not ended."""
    rows = _call("squeue", "--me", "-h", "-r", "-n", name, "-o", "%F %T").splitlines()
    return [(job, state) for job, state in map(str.split, rows)]


def cancel(name: str) -> int:
    tasks = queue(name)
    if tasks:
        # The latest first, or the end of an array would set free the job that waits for it.
        _call("scancel", *sorted({job for job, _ in tasks}, key=int, reverse=True))
    return len(tasks)


@dataclass
class Layout:
    runs_per_task: int
    arrays: list[range]  # the tasks of each
    minutes: int

    @classmethod
    def of(cls, plan: Plan, runs: Sequence[Run]) -> "Layout":
        limits = dict(DEFAULT_LIMITS)
        with contextlib.suppress(UserError):
            found = re.findall(
                r"(MaxArraySize|MaxJobCount|max_array_tasks) *= *(\d+)",
                _call("scontrol", "show", "config"),
            )
            limits |= {name: int(number) for name, number in found}
        size = min(limits["MaxArraySize"], limits.get("max_array_tasks", sys.maxsize))
        if size < 1:
            raise UserError(
                "this Slurm has job arrays turned off; ask for MaxArraySize to be raised"
            )
        # MaxJobCount is for the whole cluster, so half is left to others.
        most = min(plan.slurm.get("max_tasks", sys.maxsize), max(limits["MaxJobCount"] // 2, 1))
        each = max(plan.slurm.get("runs_per_task", 1), math.ceil(len(runs) / most))
        tasks = range(math.ceil(len(runs) / each))
        seconds = allowance(max(entry.budget for entry in plan.entries)) + SECONDS_TO_MEASURE
        seconds *= 2 if any(subject.faulty for subject in plan.subjects) else 1
        minutes = math.ceil(each * (seconds + SECONDS_PER_MUTANT * plan.mutants) / 60)
        return cls(each, [tasks[start : start + size] for start in tasks[::size]], minutes)


def _script(plan: Plan, directives: list[str], command: str) -> str:
    block = plan.slurm
    directives += [f"--{flag}={block[key]}" for key, flag in DIRECTIVES.items() if key in block]
    lines = [f"#SBATCH {directive}" for directive in [*directives, *block.get("options", ())]]
    return "\n".join(
        ["#!/bin/bash", *lines, "set -e", *block.get("setup", ()), f"exec {command}\n"]
    )


def task_script(plan: Plan, layout: Layout, batch: Path) -> str:
    """Its one argument is the number of its array's first task."""
    cores, each = max(map(plan.cores_of, plan.entries)), layout.runs_per_task
    directives = [f"--time={plan.slurm.get('time', layout.minutes)}", f"--cpus-per-task={cores}"]
    directives += ["--output=%A_%a.log", "--open-mode=append"]
    command = shlex.join([sys.executable, "-m", "gen_tests.campaign.task", str(batch)])
    return _script(plan, directives, f'{command} "$((($1 + SLURM_ARRAY_TASK_ID) * {each}))" {each}')


def submit(plan: Plan, layout: Layout, batch: Path, name: str) -> list[str]:
    """The ids of the arrays, and last that of the job which writes the report."""
    folder = batch.parent
    report = shlex.join(
        [sys.executable, "-m", "gen_tests", "campaign", "report", str(batch.parents[2])]
    )
    write_atomically(folder / "task.sh", task_script(plan, layout, batch))
    write_atomically(
        folder / "report.sh", _script(plan, ["--time=60", "--output=report.log"], report)
    )
    concurrency = plan.slurm.get("concurrency")
    jobs: list[str] = []

    def sbatch(after: list[str], *words: str) -> None:
        flags = ["--parsable", f"--job-name={name}", f"--chdir={folder}"]
        flags += [f"--dependency=afterany:{':'.join(after)}"] * bool(after)
        jobs.append(_call("sbatch", *flags, *words).split()[-1].partition(";")[0])

    try:
        for tasks in layout.arrays:
            array = f"--array=0-{len(tasks) - 1}" + f"%{concurrency}" * bool(concurrency)
            # A limit on concurrency holds for one array only, so arrays then take turns.
            sbatch(
                jobs[-1:] if concurrency else [], array, str(folder / "task.sh"), str(tasks.start)
            )
        sbatch(list(jobs), str(folder / "report.sh"))
    except UserError as error:
        if jobs:
            _call("scancel", *reversed(jobs))
        fix = "Check the slurm block; if there are too many jobs, set its max_tasks."
        raise UserError(f"{error} Nothing is left in the queue. {fix}") from None
    return jobs
