"""Phrases that the terminal and the reports share."""

from typing import Any


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def advice(miss: dict[str, Any]) -> str:
    if miss["error"] == "blocked":
        return "it reaches outside the sandbox; replace the collaborator with --mock"
    if miss["error"]:
        return f"every call through it ends in {miss['error']}; add a type hint or a --factory"
    if not miss["was_called"]:
        return "no call reaches this function; add a doctest or a --factory for its arguments"
    closest = f" (closest: {miss['closest']})" if miss["closest"] else ""
    return f"{miss['condition'] or 'it is never reached'}{closest}; add an example as a doctest"
