"""Our corpus through a campaign, beside Pynguin. `./dev bench` installs both and runs this.

python experiments/bench.py FOLDER     # a folder that is half done is resumed
"""

import csv
import os
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from matplotlib.figure import Figure

from gen_tests.campaign.folder import slug
from gen_tests.reports.document import Document

HERE = Path(__file__).resolve().parent
OURS, PEER = "gen-tests 8 s", "Pynguin 8 s"
Row = dict[str, str]


def rate_of(row: Row) -> float:
    return int(row["executions"]) / float(row["search_seconds"])


def floor_of(folder: Path, subject: str) -> float:
    suite = folder / "runs" / slug(subject) / slug(OURS) / "0" / "suite"
    flags = ["-qq", "--assert=plain", "--noconftest", "-p", "bare_loop", "-p", "no:cacheprovider"]
    done = subprocess.run(
        [sys.executable, "-B", "-m", "pytest", *flags, "--ignore-glob=*_findings.py"],
        cwd=suite,
        env=os.environ | {"PYTHONPATH": str(HERE), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
    )
    return float(done.stdout.split()[-1])


def summary_of(rows: list[Row]) -> dict[str, float]:
    """A failed run covers and kills nothing, and has no part in the other figures."""
    done = [row for row in rows if row["status"] == "done"]

    def over(mean: Callable[[Iterable[float]], float], key: str, among: list[Row]) -> float:
        return mean(float(row[key] or 0) for row in among)

    return {
        "Wall clock, s": over(statistics.mean, "generation_seconds", done),
        "Coverage": over(statistics.mean, "coverage", rows),
        "Mutation score": over(statistics.mean, "mutation_score", rows),
        "Executions/s": statistics.geometric_mean(map(rate_of, done)),
        "Peak memory, MB": over(statistics.median, "peak_megabytes", done),
        "Failed runs": len(rows) - len(done),
    }


def draw(summaries: dict[str, dict[str, float]], path: Path) -> None:
    figure = Figure((7, 2.8), layout="constrained")
    for axes, metric in zip(figure.subplots(1, 2), ("Coverage", "Mutation score"), strict=True):
        for tool in ("gen-tests", "Pynguin"):
            points = [summary for name, summary in summaries.items() if name.startswith(tool)]
            seconds = [point["Wall clock, s"] for point in points]
            axes.plot(seconds, [point[metric] for point in points], "o-", label=tool)
        axes.set(title=f"{metric} (%)", xlabel="wall-clock seconds a module", ylim=(0, 100))
        axes.set_xlim(left=0)
    axes.legend()
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    folder = Path(sys.argv[1]).resolve()
    campaign = ["campaign", "run", str(HERE / "bench.yaml"), "--out", str(folder)]
    if subprocess.run([sys.executable, "-m", "gen_tests", *campaign]).returncode > 1:
        sys.exit(2)
    runs: dict[str, list[Row]] = defaultdict(list)
    with (folder / "runs.csv").open() as table:
        for row in csv.DictReader(table):
            runs[row["algorithm"]].append(row)
    summaries = {name: summary_of(rows) for name, rows in runs.items()}
    draw(summaries, folder / "bench.svg")

    document = Document("Benchmark")
    cells = [[name, *(f"{x:,.1f}" for x in s.values())] for name, s in summaries.items()]
    document.table([["Tool and budget", *summaries[OURS]], *cells])
    rates = {
        ours["subject"]: (rate_of(peer), rate_of(ours), floor_of(folder, ours["subject"]))
        for ours, peer in zip(runs[OURS], runs[PEER], strict=True)
        if ours["status"] == peer["status"] == "done"
    }
    means = map(statistics.geometric_mean, zip(*rates.values(), strict=True))
    rows = [*rates.items(), ("Geometric mean", means)]
    cells = [[name, *(f"{rate:,.0f}" for rate in row)] for name, row in rows]
    document.table([["Executions/s", "Pynguin", "gen-tests", "Bare loop"], *cells])
    print(document.markdown(), f"The plot is {folder / 'bench.svg'}", sep="\n")


if __name__ == "__main__":
    main()
