"""SARIF 2.1.0, with the properties that GitHub's code scanning requires."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from gen_tests.reports.common import write_json

SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# Braces would mark a placeholder (section 3.11.5), and brackets a link (3.11.6).
ESCAPES = str.maketrans({"{": "{{", "}": "}}", "[": "\\[", "]": "\\]", "\\": "\\\\"})


def write_sarif(
    name: str, rules: dict[str, str], advice: str, results: list[tuple[str, str, str, int]]
) -> None:
    """Each result is a rule's id, a message, a file and a line. `advice` is each rule's help."""
    if not name:
        return
    from importlib.metadata import version  # slow to load

    described = [
        {
            "id": rule,
            "shortDescription": _message(text),
            "fullDescription": _message(f"{text}."),
            "help": _message(advice),
        }
        for rule, text in rules.items()
    ]
    root = _repository_root()
    run = {
        "tool": {
            "driver": {"name": "gen-tests", "version": version("gen-tests"), "rules": described}
        },
        "results": [
            {
                "ruleId": rule,
                "level": "warning",
                "message": _message(message),
                "locations": [{"physicalLocation": _place(Path(file).resolve(), line, root)}],
            }
            for rule, message, file, line in results
        ],
    }
    write_json(name, {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]})


def _message(text: str) -> dict[str, str]:
    return {"text": text.translate(ESCAPES)}


def _repository_root() -> Path:
    """Code scanning reads paths from there, whichever folder the command ran in."""
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), here)


def _place(path: Path, line: int, root: Path) -> dict[str, Any]:
    is_inside = path.is_relative_to(root)
    uri = quote(os.fsencode(path.relative_to(root))) if is_inside else path.as_uri()
    return {"artifactLocation": {"uri": uri}, "region": {"startLine": max(line, 1)}}
