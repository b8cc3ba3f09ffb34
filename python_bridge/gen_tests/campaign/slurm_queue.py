"""Finds and cancels a campaign's jobs, on whichever cluster took them."""

import os
import subprocess
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from gen_tests.campaign.folder import Folder
from gen_tests.errors import UserError

CLUSTER_FILE = "cluster.txt"  # in a batch's folder, if its jobs were sent with `--clusters`
LOCAL = ""  # in place of a cluster's name
# People and sites set these for their own listings, and they would hide our jobs.
FILTERS = ("SQUEUE_", "SCANCEL_", "SLURM_CLUSTERS")
# Slurm accepts such a job, and then keeps it waiting for ever.
HOPELESS = {"PartitionConfig", "PartitionTimeLimit", "PartitionNodeLimit", "BadConstraints"}


class Task(NamedTuple):
    cluster: str
    job: str
    state: str
    reason: str  # why it is pending


def call(*command: str, without: Collection[str] = ()) -> str:
    """Runs one of Slurm's commands, `without` the variables whose names start so."""
    environment = {n: v for n, v in os.environ.items() if not n.startswith(tuple(without))}
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, stdin=subprocess.DEVNULL, env=environment
        )
    except FileNotFoundError:
        fix = "Run this on the cluster, or use --backend local."
        raise UserError(f"Slurm's {command[0]} is not installed. {fix}") from None
    if done.returncode:
        raise UserError(f"{command[0]} failed: {' '.join(done.stderr.split())}")
    return done.stdout


def on(cluster: str) -> list[str]:
    return [] if cluster == LOCAL else [f"--clusters={cluster}"]


def job_name(folder: Folder) -> str:
    return f"gen-tests-{folder.record['id']}"


def _cluster_of(batch_folder: Path) -> str:
    record = batch_folder / CLUSTER_FILE
    return record.read_text().strip() if record.exists() else LOCAL


def tasks_of(folder: Folder) -> list[Task]:
    """Those that have not ended."""
    scripts = folder.path.glob("batches/*/task.sh")
    flags = ["--me", "--all", "--noheader", "--array", f"--name={job_name(folder)}"]
    tasks = []
    for cluster in sorted({_cluster_of(script.parent) for script in scripts}):
        listing = call("squeue", *on(cluster), *flags, "--format=%F|%T|%r", without=FILTERS)
        # With `--clusters` there is a heading, whatever the flags say.
        rows = [line.split("|", 2) for line in listing.splitlines() if "|" in line]
        tasks += [Task(cluster, *row) for row in rows]
    return tasks


def cancel_jobs(cluster: str, jobs: Collection[str]) -> None:
    # The latest first, or the end of an array would set free the job that waits for it.
    call("scancel", *on(cluster), *sorted(jobs, key=int, reverse=True), without=FILTERS)


def cancel(tasks: Sequence[Task]) -> None:
    for cluster in {task.cluster for task in tasks}:
        cancel_jobs(cluster, {task.job for task in tasks if task.cluster == cluster})


def describe(tasks: Sequence[Task]) -> str:
    def label(task: Task) -> str:
        has_reason = task.state == "PENDING" and task.reason != "None"
        return task.state.lower() + (f" ({task.reason})" if has_reason else "")

    counts = Counter(map(label, tasks))
    text = "Slurm's tasks: " + ", ".join(f"{n:,} {label}" for label, n in counts.items())
    if any(task.reason in HOPELESS for task in tasks):
        text += "\nSome ask for more than the partition gives. Cancel, and change the slurm block."
    return text
