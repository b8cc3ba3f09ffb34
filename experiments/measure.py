"""The measurements in docs/benchmarks.md. Run nothing else on the machine meanwhile.

pip install -r experiments/requirements.txt
python experiments/measure.py corpus|techniques|obstacles|scaling|memory [--budget SECONDS]
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

CORPUS = (
    "ase.build.supercells ase.geometry.cell boltons.strutils cachetools dateutil.relativedelta "
    "docstring_parser.google dotenv.main humanize.time isodate.isoduration jsonpatch "
    "packaging.specifiers schedule semver.version slugify.slugify sortedcontainers.sortedlist "
    "toolz.itertoolz"
).split()
TECHNIQUES = (
    "type-hints usage-analysis seeds constants learning operand-hints patterns private-calls "
    "local-search"
).split()
ALGORITHMS = ("dynamosa", "mosa", "mio", "whole-suite", "whole-suite-archive", "fd-random")
NEVER_COVERED = "dateutil.relativedelta"


def family_megabytes(process: int) -> float:
    """Proportional set size of a process and its descendants, so shared pages count once."""
    try:
        usage = Path(f"/proc/{process}/smaps_rollup").read_text()
        tasks = Path(f"/proc/{process}/task").iterdir()
        children = [child for task in tasks for child in (task / "children").read_text().split()]
        own = int(usage.split("Pss:")[1].split()[0]) / 1024
    except (OSError, IndexError):
        return 0
    return own + sum(family_megabytes(int(child)) for child in children)


def generate(modules: list[str], budget: float, *flags: str) -> tuple[list[dict[str, Any]], float]:
    """The report's entries, and the peak memory in megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "gen_tests", *modules, "--budget", str(budget)]
        command += ["--seed", "1", "--report", "report.json", *flags]
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet)
        peak = 0.0
        while process.poll() is None:
            peak = max(peak, family_megabytes(process.pid))
            time.sleep(0.5)
        report = json.loads(Path(folder, "report.json").read_text())
    if report["errors"]:
        sys.exit(f"failed: {report['errors']}")
    return report["modules"], peak


def corpus(budget: float) -> None:
    for entry in generate(CORPUS, budget, "--jobs", "1")[0]:
        rate = entry["executions"] / entry["search_seconds"]
        print(f"| `{entry['module']}` | {entry['coverage']} | {rate:,.0f} |")


def techniques(budget: float) -> None:
    """Executions are the limit, so that a technique is not judged by the machine's load."""
    full: dict[str, float] = {}
    for flags in ([], *([f"--no-{name}"] for name in TECHNIQUES)):
        entries, _ = generate(CORPUS, budget, "--no-mutation", "--max-executions", "10000", *flags)
        mean = statistics.mean(entry["coverage"] for entry in entries)
        now = {entry["module"]: entry["coverage"] for entry in entries}
        full = full or now
        worst = min(now, key=lambda module: now[module] - full[module])
        loss = f"`{worst}`, {now[worst] - full[worst]:+.1f}" * bool(flags)
        print(f"| {' '.join(flags) or 'all on'} | {mean:.1f} | {loss} |", flush=True)


def obstacles(budget: float) -> None:
    subject = Path(__file__).with_name("obstacles.py")
    lines = subject.read_text().splitlines()
    for flags in ([], *([f"--no-{name}"] for name in TECHNIQUES)):
        limits = "--no-mutation", "--max-executions", "10000", "--jobs", "1"
        (entry,), _ = generate([str(subject)], budget, *limits, *flags)
        missed = {lines[line - 1].split()[1] for line in entry["missing_lines"]}
        print(
            f"| {' '.join(flags) or 'all on'} | {entry['coverage']} | {sorted(missed)} |",
            flush=True,
        )


def scaling(budget: float) -> None:
    for jobs in ("1", "2", "8"):
        (entry,), _ = generate([NEVER_COVERED], budget, "--jobs", jobs)
        print(f"| {jobs} | {entry['executions']:,} |", flush=True)


def memory(budget: float) -> None:
    """The algorithms run side by side, since this does not measure time."""

    def row(algorithm: str) -> str:
        flags = ("--jobs", "1", "--algo", algorithm)
        runs = [generate([NEVER_COVERED], seconds, *flags) for seconds in (budget / 10, budget)]
        cells = [f"{peak:.0f} MB, {entries[0]['executions']:,}" for entries, peak in runs]
        return f"| `{algorithm}` | {' | '.join(cells)} |"

    with ThreadPoolExecutor(len(ALGORITHMS)) as pool:
        print(*pool.map(row, ALGORITHMS), sep="\n")


def main() -> None:
    measurements = {f.__name__: f for f in (corpus, techniques, obstacles, scaling, memory)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measurement", choices=measurements)
    parser.add_argument("--budget", type=float, default=20)
    arguments = parser.parse_args()
    measurements[arguments.measurement](arguments.budget)


if __name__ == "__main__":
    main()
