"""Tables of text as CSV, LaTeX and aligned columns. The first row is the header."""

import csv
import io
import re
import sys
from collections.abc import Sequence

Table = Sequence[Sequence[str]]

NUMERIC_CHARACTERS = frozenset("0123456789.,%-+e</[] ")  # as in "3 / 4", "<0.001" and "[1, 2]"
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
NEGATIVE_NUMBER = r"(?ai)-((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|inf|nan)"
LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: f"\\texttt{{\\char{ord(character)}}}" for character in "\\^~<>|"}
    | {"\n": " "}
)


def numeric_columns(rows: Table) -> list[bool]:
    """Which columns read best aligned to the right. Raises ValueError for uneven rows."""
    columns = zip(*rows, strict=True)
    return [all(map(NUMERIC_CHARACTERS.issuperset, cells)) for _, *cells in columns]


def as_csv(rows: Table) -> str:
    """A cell that a spreadsheet would take for a formula gets a leading apostrophe."""
    return "".join(map(_csv_line, rows))


def _csv_line(row: Sequence[str]) -> str:
    # Older Pythons quote a carriage return only if it is in the writer's line ending.
    line = io.StringIO()
    csv.writer(line, lineterminator="\r\n").writerow(map(_csv_cell, row))
    return line.getvalue().removesuffix("\r\n") + "\n"


def _csv_cell(text: str) -> str:
    if sys.version_info < (3, 11):  # whose `csv` can neither write nor read a NUL
        text = text.replace("\0", "\N{REPLACEMENT CHARACTER}")
    is_formula = text.startswith(FORMULA_STARTS) and not re.fullmatch(NEGATIVE_NUMBER, text)
    return f"'{text}" if is_formula else text


def as_latex(rows: Table) -> str:
    """Needs the package booktabs."""
    alignment = "".join("r" if is_numeric else "l" for is_numeric in numeric_columns(rows))
    header, *body = (" & ".join(map(_latex_cell, row)) + r" \\" for row in rows)
    lines = [r"\toprule", header, r"\midrule", *body, r"\bottomrule"]
    return "\n".join([rf"\begin{{tabular}}{{{alignment}}}", *lines, r"\end{tabular}", ""])


def _latex_cell(text: str) -> str:
    # The `\\` that ends the row above would take these for its argument.
    shield = "{}" if text.startswith(("[", "*")) else ""
    return shield + text.translate(LATEX_ESCAPES)


def as_columns(rows: Table) -> str:
    """For a terminal."""
    columns = []
    for is_numeric, cells in zip(numeric_columns(rows), zip(*rows, strict=True), strict=True):
        width = max(map(len, cells))
        columns.append([cell.rjust(width) if is_numeric else cell.ljust(width) for cell in cells])
    return "".join("  ".join(row).rstrip(" ") + "\n" for row in zip(*columns, strict=True))
