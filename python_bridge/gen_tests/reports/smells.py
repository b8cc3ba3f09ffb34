"""Finds and reports tests that do too much, or check nothing."""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from gen_tests import _native
from gen_tests.host.suites.watch import Function, Watch
from gen_tests.model.wording import count
from gen_tests.reports import common
from gen_tests.reports.document import Document
from gen_tests.reports.sarif import write_sarif
from gen_tests.syntax.steps import Source, Step, source_of_test

RULES = {
    "obsessed": "A test drives one function down several paths, and could be split",
    "eager": "A test calls many different functions",
    "no-assertion": "A test asserts nothing",
}
ADVICE = "Give each behaviour a test of its own, and assert its outcome."
CONSTRUCTORS = ("__init__", "__new__", "__post_init__")
OBSERVERS = tuple(f"__{name}__" for name in "str repr eq ne hash bool len iter enter exit".split())
MOST_SHOWN = 30
Calls = list[tuple[int, int, bool]]  # a path, a line of the test, and whether the call was direct


def report(seen: Watch, options: _native.Options, eager: int, shows_all: bool) -> bool:
    """True if there is a smell."""
    found = sorted(_find(seen, eager), key=_rank)
    smells = [smell for smell in found if "reason" not in smell]
    set_apart = [smell for smell in found if "reason" in smell]

    data = {"smells": smells, "set_apart": set_apart, "tests": len(seen.tests)}
    common.write_report(options, data, None)
    results = [(s["kind"], "; ".join(_describe(s)), s["file"], s["line"]) for s in smells]
    write_sarif(options.sarif, RULES, ADVICE, results)
    counts = ", ".join(f"{len({s['test'] for s in smells if s['kind'] == k})} {k}" for k in RULES)
    summary = f"Tests: {seen.outcomes()}. Smells: {counts}. Set apart: {len(set_apart)}."
    if options.html or options.markdown:
        document = _document(smells, summary)
        common.write_documents(options, document, document)
    for smell in smells + set_apart if shows_all else smells[:MOST_SHOWN]:
        print(f"{smell['file']}:{smell['line']}: {smell['test']}", *_describe(smell), sep="\n    ")
    if smells[MOST_SHOWN:] and not shows_all:
        print(f"And {len(smells) - MOST_SHOWN} more; --all shows them.")
    print(summary)
    return bool(smells)


def _document(smells: list[dict[str, Any]], summary: str) -> Document:
    document = Document("Test smells")
    document.paragraph(summary)
    rows = [[smell["test"], smell["kind"], "; ".join(_describe(smell))] for smell in smells]
    document.table([["Test", "Kind", "Why"], *rows])
    return document


def _rank(smell: dict[str, Any]) -> tuple[object, ...]:
    kind = list(RULES).index(smell["kind"])
    return (
        kind,
        not smell.get("direct"),
        -len(smell["paths"]),
        smell["test"],
        smell["function"] or "",
    )


def _describe(smell: dict[str, Any]) -> list[str]:
    if smell["kind"] == "eager":
        return [f"eager: it calls {', '.join(smell['functions'])}"]
    if smell["kind"] == "no-assertion":
        return ["no assertion"]
    how = smell.get("reason") or ("directly" if smell["direct"] else "indirectly")
    lines = [f"obsessed by {smell['function']}: {count(len(smell['paths']), 'path')}, {how}"]
    for part in smell["paths"] if "reason" not in smell else ():
        own, path = (", ".join(map(str, part[key])) for key in ("test_lines", "lines"))
        lines.append(f"test lines {own} -> path {path}")
    return lines


def _find(seen: Watch, eager: int) -> Iterator[dict[str, Any]]:
    calls: dict[int, dict[int, Calls]] = defaultdict(lambda: defaultdict(list))
    actions: dict[int, set[str]] = defaultdict(set)  # that each test calls directly
    for number, function in enumerate(seen.functions):
        is_action, has_several = _is_an_action(function), len(function.paths) > 1
        for rank, path in enumerate(function.paths):
            for test, line, is_direct in zip(*path["origins"], strict=True):
                if line and has_several:
                    calls[test][number].append((rank, line, is_direct))
                if line and is_direct and is_action:
                    actions[test].add(function.name)
    reported = set()  # rows of a table and inherited tests share their source
    for index, test in enumerate(seen.tests):
        source = source_of_test(test["file"], test["line"]) if "file" in test else None
        if source is None or test["status"] in ("skipped", "xfailed"):
            continue
        own = calls[index]
        smells = [s for n in own if (s := _obsession(seen.functions[n], own[n], source))]
        if any("reason" not in smell for smell in smells):
            # One split serves all the functions that the same lines go on to call.
            direct = [smell for smell in smells if smell["direct"]]
            is_enough = any("reason" not in smell for smell in direct)
            smells = (
                direct
                + sorted((s for s in smells if not s["direct"]), key=lambda s: -len(s["paths"]))[
                    : not is_enough
                ]
            )
        called = sorted(actions[index])
        blank: dict[str, Any] = {"function": None, "paths": []}
        smells += [blank | {"kind": "eager", "functions": called}] * (len(called) >= eager)
        smells += [blank | {"kind": "no-assertion"}] * (not source.asserts)
        file = _shortest_name(test["file"])
        place = {"test": test["id"], "file": file, "line": source.line}
        for smell in smells:
            if (key := (file, source.line, smell["kind"], smell["function"])) not in reported:
                reported.add(key)
                yield smell | place


@cache
def _shortest_name(file: str) -> str:
    return min(os.path.relpath(file), file, key=len)


def _is_an_action(function: Function) -> bool:
    """Building an object and reading its state are part of testing any one thing that it does."""
    is_passive = function.is_property or function.name.endswith((*CONSTRUCTORS, *OBSERVERS))
    return not is_passive and "<locals>" not in function.name


def _obsession(function: Function, calls: Calls, source: Source) -> dict[str, Any] | None:
    if calls[0][0] == calls[-1][0]:  # they are in the order of their paths
        return None
    direct = [call for call in calls if call[2]]
    is_direct = bool(direct) and direct[0][0] != direct[-1][0]
    if not is_direct and len({line for _, line, _ in calls}) < 2:  # one line cannot be split
        return None
    paths_of: dict[Step, set[int]] = defaultdict(set)
    for path, line, _ in direct if is_direct else calls:
        for step in source.steps_at.get(line, ()):
            paths_of[step].add(path)
    taken = set().union(*paths_of.values())
    if len(taken) < 2:
        return None
    # Only a step that takes one path, and is the last before its check, could become a test.
    split: dict[int, list[int]] = defaultdict(list)
    last = {step.check: step for step in sorted(paths_of) if step.check}
    is_setup = function.name.endswith(CONSTRUCTORS)
    for step in last.values():
        if (
            len(paths_of[step]) == 1
            and not step.is_in_loop
            and (step.check == step.line or not is_setup)
        ):
            split[min(paths_of[step])].append(step.line)
    smell = {"kind": "obsessed", "function": function.name, "module": function.target.name}
    parts = [{"lines": function.paths[path]["lines"], "test_lines": split[path]} for path in split]
    if len(split) > 1:
        return smell | {"paths": parts, "direct": is_direct}
    is_loop = any(step.is_in_loop for step in paths_of)
    reason = "in a loop over data" if is_loop else "as set-up, or within one check"
    parts = [{"lines": function.paths[path]["lines"]} for path in sorted(taken)]
    apart = {"paths": parts, "direct": True, "reason": reason}
    return smell | apart if is_direct else None
