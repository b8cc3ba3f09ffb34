"""The reports of a run that writes tests. `docs/formats.md` lists the JSON's keys."""

import platform
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from gen_tests import _native
from gen_tests.errors import printable
from gen_tests.host.pipeline import ModuleRun
from gen_tests.model.report import Finding, ModuleReport
from gen_tests.model.stages import Layer
from gen_tests.model.wording import advice
from gen_tests.reports import common
from gen_tests.reports.document import Document

MOST_ROWS = 50  # in a pull request, whose comments are limited in size


def write_reports(runs: list[ModuleRun], options: _native.Options, jobs: int, layer: Layer) -> None:
    packages = {name: version(name) for name in ("gen-tests", "pytest", "coverage")}
    entries = [run.entry for run in runs if run.entry]
    errors = [
        {"module": printable(run.target.name), "message": str(run.error)}
        for run in runs
        if run.error
    ]
    report = {
        "versions": packages | {"python": platform.python_version()},
        "seed": options.seed,
        "options": {name: value for name, _, _, value in options.describe()} | {"jobs": jobs},
        "sandbox": layer.name.lower(),
        "modules": entries,
        "errors": errors,
    }
    common.write_report(options, report)
    results = [
        (found["kind"], _finding_text(found), entry["path"], found["line"])
        for entry in entries
        for found in entry["findings"]
    ]
    rules = {kind: f"A call with valid input ends in: {kind}" for kind, *_ in results}
    common.write_sarif(options.sarif, rules, results)
    shown = [e for e in entries if e["stop_reason"] not in ("unchanged", "nothing to test")]
    full = _summary(shown, errors, None)
    for run in runs if options.html else ():
        if run.entry and run.entry in shown:
            _add_module(full, run, run.entry)
    common.write_documents(options, _summary(shown, errors, MOST_ROWS), full)


def _finding_text(finding: Finding) -> str:
    call = f": {finding['call']}" if "call" in finding else ""
    passing = f"; this passes: {other}" if (other := finding.get("passing_call")) else ""
    return f"{finding['kind']} in {finding['function']}{call}{passing}"


def _summary(
    entries: list[ModuleReport], errors: list[dict[str, str]], most: int | None
) -> Document:
    document = Document("gen-tests")

    def section(title: str, header: str, rows: list[list[Any]]) -> None:
        if rows:
            document.heading(title, 2)
            document.table([header.split(", "), *(list(map(str, row)) for row in rows[:most])])
            if most and rows[most:]:
                document.paragraph(f"And {len(rows) - most} more.")

    changes = [
        [c["test"], c["call"], c["old"], c["new"], "accepted" if c["accepted"] else "fails"]
        for entry in entries
        for c in entry["changes"]
    ]
    section("Changed behaviour", "Test, Call, Old, New, State", changes)
    differences = [[d["call"], d["old"], d["new"]] for e in entries for d in e["differences"]]
    section("Differences from the earlier revision", "Call, Old, New", differences)
    modules = [
        [
            *(e["module"], e["tests"], e["kept_tests"], f"{e.get('combined', e)['coverage']:g}%"),
            *("{killed} / {total}".format(**e["mutants"]), len(e["findings"])),
        ]
        for e in entries
    ]
    section("Modules", "Module, New tests, Kept, Coverage, Mutants killed, Findings", modules)
    findings = [[e["module"], f["line"], _finding_text(f)] for e in entries for f in e["findings"]]
    section("Findings", "Module, Line, Finding", findings)
    section("Errors", "Module, Message", [[e["module"], e["message"]] for e in errors])
    if not entries and not errors:
        document.paragraph("There was nothing to test.")
    return document


def _add_module(document: Document, run: ModuleRun, entry: Mapping[str, Any]) -> None:
    document.heading(entry["module"], 2)
    points = [(p["seconds"], 100 * p["goals_covered"] / entry["goals"]) for p in entry["timeline"]]
    document.progress_chart(points, entry["search_seconds"])
    survivors = [[s["line"], s["change"], s["reason"]] for s in entry["mutants"]["survivors"]]
    misses = [[cause["line"], advice(cause)] for cause in entry["causes"]]
    common.add_table(document, "Surviving mutants", "Line, Change, Reason", survivors)
    common.add_table(document, "Why code was missed", "Line, Reason", misses)
    possible = [[f["line"], _finding_text(f), f["evidence"]] for f in entry["possible_findings"]]
    common.add_table(document, "Possible findings", "Line, Finding, Evidence", possible)
    remarks = [(f["line"], f"finding: {_finding_text(f)}") for f in entry["findings"]]
    remarks += [(line, f"missed: {reason}") for line, reason in misses]
    remarks += [(line, f"survived: {change}") for line, change, _ in survivors]
    common.add_coverage_listing(
        document, run.target.path, run.coverage, run.tests_of_lines, remarks
    )
