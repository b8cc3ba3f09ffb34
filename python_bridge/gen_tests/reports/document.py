"""A report that is put together once, and given as Markdown or as one HTML file."""

from collections.abc import Iterable, Sequence

from gen_tests.reports import markdown, web_page
from gen_tests.reports.tables import Table


class Document:
    """All text that it is given stays text."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._html: list[str] = []
        self._markdown: list[str] = []
        self.heading(title, 1)

    def heading(self, text: str, level: int, anchor: str = "") -> None:
        self._html.append(web_page.heading(text, level, anchor))
        self._markdown.append(f"{'#' * level} {markdown.escape(text)}")

    def paragraph(self, text: str) -> None:
        self._html.append(web_page.element("p", text))
        self._markdown.append(markdown.escape(text))

    def code(self, text: str, language: str = "") -> None:
        self._html.append(web_page.element("pre", text))
        self._markdown.append(markdown.code(text, language))

    def table(self, rows: Table) -> None:
        """The first row is the header. A table with nothing under it is left out."""
        if len(rows) > 1:
            self._html.append(web_page.table(rows))
            self._markdown.append(markdown.table(rows))

    def open_fold(self, summary: str, is_open: bool = False) -> None:
        """What comes before `close_fold` is folded away."""
        # In Markdown, a blank line would end the HTML, and the rest would be read as markup.
        start = "<details open>" if is_open else "<details>"
        start += web_page.element("summary", markdown.on_one_line(summary))
        self._html.append(start)
        self._markdown.append(start)

    def close_fold(self) -> None:
        self._html.append("</details>")
        self._markdown.append("</details>")

    def figure(self, caption: str, file: str, svg: str) -> None:
        """Markdown links to `file`. HTML holds the SVG itself."""
        self._html.append(web_page.figure(caption, svg))
        self._markdown.append(f"![{markdown.escape(caption)}]({file})")

    def link(self, link: web_page.Link) -> None:
        """On a line of its own, in HTML only."""
        self._html.append(f"<p>{web_page.markup(link)}</p>")

    def totals(self, figures: Iterable[tuple[str, str]]) -> None:
        """Large numbers, each with what it counts, in HTML only."""
        self._html.append(web_page.totals(figures))

    def listing(self, lines: Iterable[web_page.SourceLine]) -> None:
        """Shaded source, in HTML only."""
        self._html.append(web_page.listing(lines))

    def progress_chart(self, points: Sequence[tuple[float, float]], seconds: float) -> None:
        """A percentage that rises in steps over `seconds`, in HTML only."""
        if points and seconds > 0:
            self._html.append(web_page.progress_chart(points, seconds))

    def html(self) -> str:
        return web_page.page(self._title, self._html)

    def markdown(self) -> str:
        return "".join(f"{block}\n\n" for block in self._markdown)
