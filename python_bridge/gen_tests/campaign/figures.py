"""The figures of one subject, drawn with matplotlib."""

import io
import statistics
from collections.abc import Iterator
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from gen_tests.campaign.results import COMPARED, METRICS, MOMENTS, Results

STYLE: Any = {"font.size": 9, "text.parse_math": False, "svg.hashsalt": "0", "pdf.fonttype": 42}
BOXED_MOMENTS = (2, 5, 7, 9, 11)


def _boxes(
    axes: Any, samples: list[list[float]], positions: Any, colours: list[str], width: float
) -> None:
    looks = {"patch_artist": True, "manage_ticks": False, "medianprops": {"color": "black"}}
    drawn = axes.boxplot(
        samples, positions=positions, widths=width, flierprops={"markersize": 3}, **looks
    )
    for box, colour in zip(drawn["boxes"], colours, strict=True):
        box.set_facecolor(colour)


def _at_the_end(figure: Figure, results: Results, subject: str) -> None:
    names = [a for a in results.algorithms if results.sample("line_coverage", subject, a)]
    metrics = [
        metric for metric in COMPARED if all(results.sample(metric, subject, a) for a in names)
    ]
    for axes, metric in zip(figure.subplots(1, len(metrics)), metrics, strict=True):
        colours = [f"C{results.algorithms.index(name) % 10}" for name in names]
        _boxes(
            axes,
            [results.sample(metric, subject, a) for a in names],
            range(len(names)),
            colours,
            0.6,
        )
        axes.set_xticks(range(len(names)), names, rotation=35, ha="right")
        axes.set_title(f"{METRICS[metric]} (%)")


def _over_time(figure: Figure, results: Results, subject: str) -> None:
    medians, spread = figure.subplots(1, 2, sharey=True)
    curves = {a: found for a in results.algorithms if (found := results.curves.get((subject, a)))}
    seconds, width, lines = [moment * results.budget for moment in MOMENTS], 0.8 / len(curves), []
    for place, (name, runs) in enumerate(curves.items()):
        colour = f"C{results.algorithms.index(name) % 10}"
        columns = [list(column) for column in zip(*runs, strict=True)]
        dashes = "-" if results.algorithms.index(name) < 10 else "--"
        lines += medians.plot(seconds, list(map(statistics.median, columns)), dashes, color=colour)
        positions = [i - 0.4 + (place + 0.5) * width for i in range(len(BOXED_MOMENTS))]
        _boxes(
            spread,
            [columns[i] for i in BOXED_MOMENTS],
            positions,
            [colour] * len(positions),
            0.8 * width,
        )
    medians.set(xscale="log", xlabel="seconds", ylabel="goals covered (%)", title="Median")
    medians.xaxis.set_major_formatter("{x:g}")
    medians.xaxis.set_minor_formatter("")
    spread.set_xticks(range(len(BOXED_MOMENTS)), [f"{seconds[i]:g}" for i in BOXED_MOMENTS])
    spread.set(xlabel="seconds", title="Spread")
    spread.legend(lines, list(curves), loc="upper left", bbox_to_anchor=(1, 1))


def figures_of(results: Results, subject: str) -> Iterator[tuple[str, dict[str, bytes]]]:
    """Each figure's name, and its bytes in each format."""
    has_curves = any((subject, name) in results.curves for name in results.algorithms)
    for name, draw in [("at-the-end", _at_the_end), *[("over-time", _over_time)] * has_curves]:
        with rc_context(STYLE):
            figure = Figure((9, 3.4), layout="constrained")
            figure.suptitle(subject)
            draw(figure, results, subject)
            files = {}
            for kind, undated in (("svg", {"Date": None}), ("pdf", {"CreationDate": None})):
                figure.savefig(buffer := io.BytesIO(), format=kind, metadata=undated)
                files[kind] = buffer.getvalue()
                figure.set_layout_engine("none")  # once is enough, and it is slow
        yield name, files
