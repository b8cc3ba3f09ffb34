"""Blocks of GitHub's Markdown, in which all given text stays text."""

import re

from gen_tests.reports.tables import Table, numeric_columns

# An underscore inside a word marks nothing, and names read better without a backslash.
MARKUP = r"[\\`*\[\]<>|&#~$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])"
ZERO_WIDTH_SPACE = "&#8203;"


def on_one_line(text: str) -> str:
    return text.replace("\n", " ").replace("\r", " ")


def escape(text: str) -> str:
    escaped = re.sub(MARKUP, r"\\\g<0>", on_one_line(text))
    return escaped.replace("@", "@" + ZERO_WIDTH_SPACE)  # or it would notify whoever has that name


def code(text: str, language: str = "") -> str:
    fence = "```"
    while fence in text:
        fence += "`"
    return f"{fence}{language}\n{text}\n{fence}"


def table(rows: Table) -> str:
    header, *body = (f"| {' | '.join(map(escape, row))} |" for row in rows)
    rule = "|".join("--:" if is_numeric else "---" for is_numeric in numeric_columns(rows))
    return "\n".join([header, f"|{rule}|", *body])
