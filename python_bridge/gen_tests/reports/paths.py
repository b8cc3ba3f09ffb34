"""The paths that a suite's calls take, for the terminal, JSON and HTML."""

import statistics
from collections import Counter
from typing import Any

from gen_tests import _native
from gen_tests.host.suites.watch import Function, Watch
from gen_tests.model.wording import count
from gen_tests.reports import common
from gen_tests.reports.document import Document
from gen_tests.syntax.exclusions import Exclusions

MOST_FUNCTIONS = 10
MOST_PATHS = 5
MOST_PATHS_IN_HTML = 12
MOST_TESTS = 10
TALLIES = ("arguments", "results", "exceptions")


def report(seen: Watch, options: _native.Options) -> None:
    def is_wanted(function: Function) -> bool:
        patterns = Exclusions("", function.target.name, options.include, options.exclude)
        return patterns.is_wanted(function.name)

    seen = seen._replace(functions=list(filter(is_wanted, seen.functions)))
    ids = [test["id"] for test in seen.tests]
    entries = [_entry(function, ids) for function in seen.functions]
    shares = _median_shares(seen.functions)
    tests = [{"id": test["id"], "status": test["status"]} for test in seen.tests]
    data = {"functions": entries, "median_shares": shares, "tests": tests}
    common.write_report(options, data | {"seconds": seen.seconds}, None)

    summary = f"Tests: {seen.outcomes()}. They call {count(len(entries), 'function')}."
    if shares:
        summary += (
            " Of the calls of a function with several paths, the median share is"
            " {first:.0%} for the first, {second:.0%} for the second and {rest:.0%} for the rest."
        ).format(**shares)
    ranked = sorted(entries, key=lambda entry: (len(entry["paths"]) == 1, -entry["calls"]))
    for entry in ranked if options.include else ranked[:MOST_FUNCTIONS]:
        print(_title(entry))
        for path in entry["paths"][:MOST_PATHS]:
            print(
                f"  {_path_title(path)}",
                *(f"      {line[:150]}" for line in _details(path, 2)),
                sep="\n",
            )
        print(
            f"  and {count(len(more), 'rarer path')}\n"
            if (more := entry["paths"][MOST_PATHS:])
            else ""
        )
    if ranked[MOST_FUNCTIONS:] and not options.include:
        print("These are called most. --include picks others; --html and --json have them all.")
    print(summary)
    if options.html:
        document = _document(seen, entries, summary)
        common.write_documents(options, document, document)


def _entry(function: Function, ids: list[str]) -> dict[str, Any]:
    calls = function.calls
    paths = [
        {key: path[key] for key in ("lines", "calls", *TALLIES)}
        | {"share": path["calls"] / calls}
        | {"tests": list(dict.fromkeys(map(ids.__getitem__, path["origins"][0])))}
        for path in function.paths
    ]
    place = {"name": function.name, "module": function.target.name, "line": function.line}
    return place | {"calls": calls, "paths": paths}


def _median_shares(functions: list[Function]) -> dict[str, float]:
    rows = [(f.paths[0]["calls"], f.paths[1]["calls"], f.calls) for f in functions if f.paths[1:]]
    shares = [(first / n, second / n, (n - first - second) / n) for first, second, n in rows]
    medians = map(statistics.median, zip(*shares, strict=True))
    return dict(zip(("first", "second", "rest"), medians, strict=False))


def _title(entry: dict[str, Any]) -> str:
    sizes = f"{count(entry['calls'], 'call')}, {count(len(entry['paths']), 'path')}"
    return f"{entry['module']}.{entry['name']}: {sizes}"


def _path_title(path: dict[str, Any]) -> str:
    lines = ", ".join(map(str, path["lines"])) or "none"
    return f"{path['share']:4.0%}  {count(path['calls'], 'call')}, lines {lines}"


def _details(path: dict[str, Any], most: int) -> list[str]:
    lines = []
    for key in TALLIES:
        samples = [
            f"({', '.join(map('='.join, sample.items()))})" if key == "arguments" else sample
            for sample in path[key]["samples"][:most]
        ]
        lines += [f"{key}, {path[key]['distinct']:,} distinct: {'; '.join(samples)}"] * bool(
            samples
        )
    return [*lines, f"{count(len(path['tests']), 'test')}: {'; '.join(path['tests'][:most])}"]


def _document(seen: Watch, entries: list[dict[str, Any]], summary: str) -> Document:
    document = Document("Tested paths")
    document.paragraph(summary)
    document.paragraph("The deeper a line's colour, the more of its function's calls run it.")
    target, source = None, [""]
    for function, entry in zip(seen.functions, entries, strict=True):
        if function.target != target:
            target, source = function.target, common.source_lines(function.target.path)
            document.heading(target.name, 2)
        lines = [(n, source[n - 1]) for n in range(function.line, function.end + 1)]
        heat: Counter[int] = Counter()
        for path in entry["paths"]:
            heat.update(dict.fromkeys(path["lines"], path["share"]))
        document.heading(_title(entry).removeprefix(f"{entry['module']}."), 3)
        document.listing(
            [(n, text, "hit" * (n in heat), 0.1 + 0.9 * heat[n], []) for n, text in lines]
        )
        for path in entry["paths"][:MOST_PATHS_IN_HTML]:
            document.open_fold(_path_title(path).strip())
            if entry["paths"][1:]:
                document.listing(
                    [(n, text, "part" * (n in path["lines"]), 1, []) for n, text in lines]
                )
            for line in _details(path, MOST_TESTS):
                document.paragraph(line)
            document.close_fold()
    return document
