"""Coverage, speed and waiting time on a set of real modules, one run of each.

python experiments/modules.py libraries --budget 20
python experiments/modules.py applications --budget 10     # or wide

The last two sets need an environment of their own, with `applications-requirements.txt` installed
under --no-deps. Their `.tsv` files hold CoverUp's published coverage, as docs/benchmarks.md
explains.
"""

import argparse
import csv
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from measure import CORPUS, report_in, show


class Figures(NamedTuple):
    coverage: float = 0
    mutation_score: float = 0  # over our own mutants
    rate: float = 0  # executions a second
    other_seconds: float = 0  # outside the search


def run(module: str, budget: float) -> Figures:
    """A module that gets no suite scores nothing."""
    flags = [f"--budget={budget}", "--jobs=1", "--seed=1", "--report=report.json"]
    with tempfile.TemporaryDirectory() as folder:
        started = time.monotonic()
        command = [sys.executable, "-m", "gen_tests", module, *flags]
        subprocess.run(command, cwd=folder, capture_output=True)
        seconds = time.monotonic() - started
        entries = report_in(folder)["modules"] if Path(folder, "report.json").exists() else []
    if not entries or not entries[0]["tests"]:
        return Figures()
    entry, mutants = entries[0], entries[0]["mutants"]
    return Figures(
        entry["coverage"],
        100 * mutants["killed"] / max(mutants["total"], 1),
        entry["executions"] / entry["search_seconds"],
        seconds - entry["search_seconds"],
    )


def peer_coverage(name: str) -> dict[str, float]:
    with Path(__file__).with_name(f"{name}.tsv").open() as table:
        return {
            row["module"]: float(row["coverup"]) for row in csv.DictReader(table, delimiter="\t")
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("set", choices=("libraries", "applications", "wide"))
    parser.add_argument("--budget", type=float, default=10)
    arguments = parser.parse_args()
    peer = {} if arguments.set == "libraries" else peer_coverage(arguments.set)
    show("Module", "Coverage", "Mutation score", "Executions/s", "Other seconds", "CoverUp")
    rows = []
    for module in peer or CORPUS:
        rows.append(figures := run(module, arguments.budget))
        show(f"`{module}`", *(f"{x:,.1f}" for x in figures), peer.get(module, ""))
    means = (f"{statistics.mean(column):,.1f}" for column in zip(*rows, strict=True))
    show("Mean", *means, f"{statistics.mean(peer.values()):.1f}" if peer else "")


if __name__ == "__main__":
    main()
