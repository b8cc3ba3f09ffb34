"""Blocks of an HTML page that has no script, in which all given text stays text."""

import math
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from string import Template

from gen_tests.reports.tables import Table, numeric_columns

# A number, the code, a shade (`hit`, `miss`, `part`, `fault` or none), its strength up to 1, and
# notes.
SourceLine = tuple[int, str, str, float, Sequence[str]]

TEMPLATES = Path(__file__).with_name("templates")
# Where `progress_chart.html` draws its axes. One percent is one pixel high.
CHART_LEFT = 40
CHART_BOTTOM = 110
CHART_WIDTH = 400


class Link(str):
    """A text that leads to a heading of the same page."""

    anchor: str

    def __new__(cls, text: str, anchor: str) -> "Link":
        link = super().__new__(cls, text)
        link.anchor = anchor
        return link


class Meter(str):
    """A percentage, which a page also draws as a bar."""

    percent: float

    def __new__(cls, percent: float) -> "Meter":
        meter = super().__new__(cls, f"{percent:.1f}%")
        meter.percent = percent
        return meter


def _read(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def page(title: str, blocks: Iterable[str]) -> str:
    template = Template(_read("page.html"))
    return template.substitute(title=escape(title), style=_read("page.css"), body="\n".join(blocks))


def element(tag: str, text: str, attributes: str = "") -> str:
    return f"<{tag}{attributes}>{markup(text)}</{tag}>"


def markup(text: str) -> str:
    if isinstance(text, Link):
        return f'<a href="#{escape(text.anchor)}">{escape(text)}</a>'
    if isinstance(text, Meter):
        return f"{text}<span class=meter style=--share:{text.percent:g}%></span>"
    return escape(text)


def heading(text: str, level: int, anchor: str) -> str:
    return element(f"h{level}", text, f' id="{escape(anchor)}"' if anchor else "")


def totals(figures: Iterable[tuple[str, str]]) -> str:
    tiles = (f"<div>{element('b', number)} {escape(words)}</div>" for number, words in figures)
    return f"<div class=totals>{''.join(tiles)}</div>"


def table(rows: Table) -> str:
    looks = [" class=number" if is_numeric else "" for is_numeric in numeric_columns(rows)]

    def line(tag: str, row: Sequence[str]) -> str:
        cells = (element(tag, cell, look) for cell, look in zip(row, looks, strict=True))
        return "<tr>" + "".join(cells)

    body = (line("td", row) for row in rows[1:])
    return "\n".join(["<table>", line("th", rows[0]), *body, "</table>"])


def figure(caption: str, svg: str) -> str:
    """As an image, an SVG can run no script, and its ids cannot clash with another's."""
    # Only these change the meaning of a data URL. To quote more would only swell the page.
    data = svg.replace("%", "%25").replace("#", "%23").replace("\n", " ")
    return f'<p><img alt="{escape(caption)}" src="data:image/svg+xml,{escape(data)}"></p>'


def listing(lines: Iterable[SourceLine]) -> str:
    return "\n".join(["<div class=source>", *(_source_line(*line) for line in lines), "</div>"])


def _source_line(number: int, text: str, shade: str, strength: float, notes: Sequence[str]) -> str:
    look = f'class="{escape(shade)}" style=--heat:{round(100 * strength)}'
    line = f"<b>{number}</b>{escape(text)}"
    if not notes:
        return f"<div {look}>{line}</div>"
    items = "".join(element("li", note) for note in notes)
    start = "<details open>" if shade == "fault" else "<details>"
    return f"{start}<summary {look}>{line}</summary><ul>{items}</ul></details>"


def progress_chart(points: Iterable[tuple[float, float]], seconds: float) -> str:
    steps = ""
    for time, percent in points:
        x = CHART_LEFT + CHART_WIDTH * min(time / seconds, 1)
        steps += f"H{round(x)}V{round(CHART_BOTTOM - percent)}"
    end = math.ceil(10 * seconds) / 10  # upwards, so that a short search does not read 0.0 s
    return Template(_read("progress_chart.html")).substitute(steps=steps, seconds=end).rstrip()
