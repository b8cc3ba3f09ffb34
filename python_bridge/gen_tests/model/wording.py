"""Phrases that the terminal and the reports share."""

from gen_tests.model.report import Cause


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def advice(cause: Cause) -> str:
    size = f" [{count(len(cause['lines']), 'line')}]" if cause["lines"] else ""
    return f"{cause['reason']}; {cause['remedy']}{size}"
