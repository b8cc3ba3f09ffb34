"""The HTML report of a run: totals, the modules worst first, the findings, and each source."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from gen_tests.model.coverage import Coverage, percent
from gen_tests.model.report import Finding, ModuleReport
from gen_tests.model.wording import advice, count
from gen_tests.reports import common
from gen_tests.reports.document import Document
from gen_tests.reports.web_page import Link, Meter

LINES_BEFORE_FINDING, LINES_AFTER_FINDING = 5, 2
LIST_ANCHOR = "modules"


class Measured(NamedTuple):
    entry: ModuleReport
    path: Path
    coverage: Coverage
    tests_of_lines: Mapping[int, set[str]]

    @property
    def size(self) -> int:
        """Lines and branches. A module that has no test has no figures from coverage.py."""
        return self.coverage.total or self.entry["goals"]

    @property
    def share(self) -> float:
        return percent(self.coverage.covered, self.size) if self.size else 0

    @property
    def link(self) -> Link:
        return Link(self.entry["module"], f"module-{self.entry['module']}")


def worst_first(modules: list[Measured]) -> list[Measured]:
    return sorted(modules, key=lambda module: (module.share, -module.size, module.entry["module"]))


def add_totals(document: Document, modules: list[Measured], errors: int) -> None:
    entries = [module.entry for module in modules]
    covered, size = sum(m.coverage.covered for m in modules), sum(m.size for m in modules)
    killed = sum(entry["mutants"]["killed"] for entry in entries)
    mutants = sum(entry["mutants"]["total"] for entry in entries)
    tests = sum(entry["tests"] + entry["kept_tests"] for entry in entries)
    totals = [(f"{percent(covered, size):g}%", f"of {size:,} lines and branches")] * bool(size)
    totals += [(f"{percent(killed, mutants):g}%", f"of {mutants:,} mutants killed")] * bool(mutants)
    counts = [(tests, "test"), (len(modules), "module")]
    counts += [(sum(len(entry["findings"]) for entry in entries), "finding")]
    counts += [(errors, "error")] * bool(errors)
    totals += [(f"{number:,}", count(number, noun).partition(" ")[2]) for number, noun in counts]
    document.totals(totals)


def add_module_list(document: Document, modules: list[Measured]) -> None:
    document.heading("Modules, worst first", 2, LIST_ANCHOR)
    header = ["Module", "Coverage", "Missed lines", "Mutants killed", "Tests", "Findings"]
    rows = [
        [
            module.link,
            Meter(module.share),
            str(len(module.coverage.missing_lines)) if module.coverage.lines else "-",
            "{killed} / {total}".format(**module.entry["mutants"]),
            str(module.entry["tests"] + module.entry["kept_tests"]),
            str(len(module.entry["findings"]) or ""),
        ]
        for module in modules
    ]
    document.table([header, *rows])


def add_findings(document: Document, modules: list[Measured]) -> None:
    found = [(module, finding) for module in modules for finding in module.entry["findings"]]
    if found:
        document.heading("Findings", 2)
    for module, finding in found:
        line = finding["line"]
        document.heading(f"{finding['kind']} in {finding['function']}", 3)
        document.link(Link(f"{module.entry['path']}, line {line}", module.link.anchor))
        lines = enumerate(common.source_lines(module.path), 1)
        document.listing(
            (number, text, "fault", 1, _evidence(finding))
            if number == line
            else (number, text, "", 0, [])
            for number, text in lines
            if line - LINES_BEFORE_FINDING <= number <= line + LINES_AFTER_FINDING
        )


def _evidence(finding: Finding) -> list[str]:
    calls = {"fails": finding.get("call"), "passes": finding.get("passing_call")}
    return [f"{verb}: {call}" for verb, call in calls.items() if call]


def add_module(document: Document, module: Measured) -> None:
    entry = module.entry
    document.heading(entry["module"], 2, module.link.anchor)
    document.link(Link("All modules", LIST_ANCHOR))
    document.paragraph(f"{entry['path']}: {module.share:g}% of its lines and branches are covered.")
    for cause in entry["causes"][:1]:
        document.paragraph(f"Main cause, line {cause['line']}: {advice(cause)}")
    survivors = [[s["line"], s["change"], s["reason"]] for s in entry["mutants"]["survivors"]]
    misses = [(cause["line"], advice(cause)) for cause in entry["causes"]]
    common.add_table(document, "Why code was missed", "Line, Reason", [*map(list, misses)])
    common.add_table(document, "Surviving mutants", "Line, Change, Reason", survivors)
    possible = [
        [f["line"], f["kind"], f["call"], f["evidence"]] for f in entry["possible_findings"]
    ]
    common.add_table(document, "Possible findings", "Line, Kind, Call, Evidence", possible)
    if entry["timeline"] and entry["goals"]:
        document.open_fold("Progress of the search")
        points = [
            (p["seconds"], 100 * p["goals_covered"] / entry["goals"]) for p in entry["timeline"]
        ]
        document.progress_chart(points, entry["search_seconds"])
        document.close_fold()
    remarks = [
        (finding["line"], remark)
        for finding in entry["findings"]
        for remark in (f"finding: {finding['kind']} in {finding['function']}", *_evidence(finding))
    ]
    faults = {line for line, _ in remarks}
    remarks += [(line, f"missed: {reason}") for line, reason in misses]
    remarks += [(s["line"], f"survived: {s['change']}") for s in entry["mutants"]["survivors"]]
    common.add_coverage_listing(
        document, module.path, module.coverage, module.tests_of_lines, remarks, faults
    )
