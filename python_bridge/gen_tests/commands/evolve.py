"""`gen-tests evolve`: turns existing tests into Hypothesis properties."""

import ast
import contextlib
import difflib
import io
import os
import re
import sys
import tokenize
from dataclasses import replace
from pathlib import Path
from typing import Any

from gen_tests import _native
from gen_tests.analysis.project import nodes_of
from gen_tests.confinement import Confinement
from gen_tests.errors import ExitStatus, UserError, require_extra
from gen_tests.evolving.candidates import Plan, find_plans
from gen_tests.files import check_writable, write_atomically
from gen_tests.observe.sources import quoted
from gen_tests.reports import common
from gen_tests.reports.wording import count
from gen_tests.settings import command_parser, own_options, usable_cores
from gen_tests.suites.measurement import Bench, Reach
from gen_tests.targets import Target, find_targets, parse
from gen_tests.upkeep.generated_file import imports_in, names_in

TRIAL_SETTINGS = "max_examples=300, deadline=None, derandomize=True, report_multiple_bugs=False"
SLOW_TRIAL_SECONDS = 8  # at this pace, a busy machine could pass Hypothesis's deadline
SECONDS_FOR_MUTANTS = 60


def run(words: list[str]) -> ExitStatus:
    parser = command_parser(
        "evolve", "Turn example tests into property tests.", "report mutation sandbox"
    )
    add = parser.add_argument
    add("file", type=Path, metavar="TEST_FILE")
    add("--out", dest="result", type=Path, metavar="FILE", help="write a new file, not a diff")
    add("--target", help="the module under test (default: the one that the file uses most)")
    add("--list", action="store_true", help="only rank the candidates; nothing is run")
    arguments = parser.parse(words)
    options, path = own_options(arguments), arguments.file.resolve()
    tree = parse(path)
    plans = list(find_plans(tree))
    if arguments.list:
        ranked = sorted((plan for plan in plans if not plan.reason), key=lambda plan: plan.rank)
        rows = [[p.name, p.source + ", with an expected value" * p.has_relation] for p in ranked]
        print(_native.as_columns([["Test", "Inputs"], *rows]), end="")
        print(f"{len(ranked)} of {count(len(plans), 'test')} may evolve.")
        return ExitStatus.SUCCESS
    require_extra("evolve", "hypothesis", "hypothesis", "libcst")
    from gen_tests.evolving.rewriting import rewrite

    common.check_report_paths(options)
    if arguments.result:
        check_writable(arguments.result.absolute().parent, "--out")
        if os.path.lexists(arguments.result):
            raise UserError(f"{arguments.result} exists; give --out a new name, or apply the diff")
    encoding = tokenize.detect_encoding(io.BytesIO(path.read_bytes()).readline)[0]
    source = path.read_bytes().decode(encoding)
    target = find_targets([arguments.target])[0] if arguments.target else _guess_target(path, tree)
    with contextlib.closing(Confinement(options.sandbox)) as confinement:
        trials = _Trials(
            Bench(confinement, target, options, seconds_per_test=2 * SLOW_TRIAL_SECONDS),
            path,
            source,
        )
        counterexamples = trials.sift(plans)
        evolved = [plan for plan in plans if not plan.reason]
        result = rewrite(source, evolved) if evolved else source
        gains = trials.gains(evolved, result)
    entries = [_entry(plan, counterexamples.get(plan.name), gains.get(plan.name)) for plan in plans]
    common.write_report(options, {"module": target.name, "tests": entries})
    if arguments.result:
        write_atomically(arguments.result, result.encode(encoding))
    else:
        name = os.path.relpath(path)
        old, new = (io.StringIO(text, newline="").readlines() for text in (source, result))
        sys.stdout.writelines(difflib.unified_diff(old, new, f"a/{name}", f"b/{name}"))
    report = sys.stdout if arguments.result else sys.stderr  # so that the diff can be piped
    print(
        *map(_describe, entries),
        f"{len(evolved)} of {count(len(plans), 'test')} evolved.",
        sep="\n",
        file=report,
    )
    return ExitStatus.SUCCESS


def _guess_target(path: Path, tree: ast.Module) -> Target:
    used = names_in([tree]) | {n.attr for n in ast.walk(tree) if isinstance(n, ast.Attribute)}
    targets: list[Target] = []
    for top in {module.partition(".")[0] for module, *_ in imports_in(ast.walk(tree))}:
        if top not in sys.stdlib_module_names | {"pytest", "hypothesis", "numpy", "mock"}:
            beside = path.with_name(f"{top}.py")
            with contextlib.suppress(UserError):
                targets += find_targets(
                    [str(beside) if beside.exists() else top], whole_packages=True
                )

    def uses(target: Target) -> tuple[int, str]:
        return len(
            used
            & {getattr(n, "name", "") for n in nodes_of(str(target.path)) if hasattr(n, "body")}
        ), target.name

    if not targets:
        raise UserError(f"cannot tell which module {path.name} tests; name it with --target")
    return max(targets, key=uses)


class _Trials:
    def __init__(self, bench: Bench, path: Path, source: str) -> None:
        self._bench, self._path, self._source = bench, path, source

    def _staged(self, text: str) -> dict[Path, str]:
        return {
            self._path: re.sub(r"\A((?:.*\n)?#.*)coding([:=])", r"\1", text)
        }  # it is UTF-8 there

    def _outcomes(self, plans: list[Plan], text: str) -> dict[str, dict[str, Any]]:
        """For each test, the worst of its rows."""
        if not plans:
            return {}
        bench = replace(self._bench, only=[plan.name for plan in plans])
        results = bench.results(self._staged(text), unmetered=".py")
        if results.errors:
            raise UserError(f"pytest cannot load {results.errors[0]}")
        tests = sorted(results.tests, key=lambda test: test["status"] != "passed")
        return {test["id"].partition("::")[2].partition("[")[0]: test for test in tests}

    def sift(self, plans: list[Plan]) -> dict[str, str]:
        """Gives a reason to each plan that does not work out, and returns the counterexamples."""
        from gen_tests.evolving.rewriting import guard_of, plain_strategy, rewrite

        hopeful = [plan for plan in plans if not plan.reason]
        before = self._outcomes(hopeful, self._source)
        for plan in hopeful:
            outcome = before.get(plan.name, {"status": "missing", "error": "", "seconds": 0})
            if plan.is_property:
                plan.is_slow = (
                    "Deadline" in outcome["error"] or outcome["seconds"] > SLOW_TRIAL_SECONDS / 3
                )
                plan.is_slow &= not any(
                    "settings" in ast.unparse(d) for d in plan.node.decorator_list
                )
                plan.reason = (
                    "" if plan.is_slow or guard_of(plan.node) else "it is a property already"
                )
            if outcome["status"] != "passed" and not plan.is_slow:
                plan.reason = "it does not pass as it is"
        # Characters that the code looks for are the likeliest to break a property.
        texts = [
            n.value for n in nodes_of(str(self._bench.target.path)) if isinstance(n, ast.Constant)
        ]
        alphabet = "".join(
            sorted({c for t in texts if isinstance(t, str) and len(t) < 4 for c in t} | {"a"})
        )
        sharp = f"st.one_of(st.text(), st.text({quoted(alphabet)}))"
        hopeful = [plan for plan in plans if not plan.reason]
        trial = rewrite(
            self._source,
            hopeful,
            lambda d: plain_strategy(d).replace("st.text()", sharp),
            TRIAL_SETTINGS,
        )
        after, counterexamples = self._outcomes(hopeful, trial), {}
        for plan in hopeful:
            outcome = after[plan.name]
            plan.is_slow |= outcome["seconds"] > SLOW_TRIAL_SECONDS
            if outcome["status"] == "passed":
                continue
            note = next((note for note in outcome["notes"] if "(" in note), "(")
            lines = (re.sub(r"(^|  )# .*", "", line.strip()) for line in note.splitlines()[1:-1])
            inputs = " ".join(x for x in lines if x and not x.startswith("self=")).rstrip(",")
            if outcome["error"].startswith("TooSlow"):
                plan.reason = "some inputs make it run too long"
            elif not outcome["error"].startswith("AssertionError"):
                plan.reason = (
                    f"it holds only for some inputs: {inputs} gives {outcome['error'][:80]}"
                )
            elif plan.has_relation or not (plan.claims_a_law or plan.is_property):
                plan.reason = (
                    f"what it expects is particular to its own inputs, and not true of {inputs}"
                )
            else:
                plan.reason, counterexamples[plan.name] = "it has a counterexample", inputs
        return counterexamples

    def gains(self, plans: list[Plan], result: str) -> dict[str, tuple[int, int]]:
        """For each evolved test, the change in lines covered and in mutants killed."""
        if not plans:
            return {}
        bench = replace(self._bench, only=[plan.name for plan in plans])
        seconds = SECONDS_FOR_MUTANTS * bench.options.mutation
        before, after = (
            bench.reach(self._staged(text), seconds, usable_cores(), each=True)
            for text in (self._source, result)
        )
        tried = [
            n
            for n, pair in enumerate(zip(before.mutants, after.mutants, strict=True))
            if all(m["fate"] != "not tried" for m in pair)
        ]

        def figures(reach: Reach, name: str) -> tuple[int, int]:
            own = [
                goals
                for test, goals in reach.reached.items()
                if test.partition("[")[0].endswith(f".py::{name}")
            ]
            lines = {reach.goal_lines[goal] for goals in own for goal in goals}
            kills = [
                n
                for n in tried
                if any(k.endswith(f".py::{name}") for k in reach.mutants[n]["killers"])
            ]
            return len(lines), len(kills)

        pairs = {
            plan.name: (figures(before, plan.name), figures(after, plan.name)) for plan in plans
        }
        return {name: (new[0] - old[0], new[1] - old[1]) for name, (old, new) in pairs.items()}


def _entry(plan: Plan, counterexample: str | None, gain: tuple[int, int] | None) -> dict[str, Any]:
    entry = {
        "test": plan.name,
        "evolved": not plan.reason,
        "reason": plan.reason,
        "counterexample": counterexample,
    }
    if gain is None:
        return entry
    has_new_set_up = plan.removed or plan.unwrapped or plan.prepended or plan.is_property
    changes = {"set_up_changed": bool(has_new_set_up), "assertions_changed": bool(plan.replaced)}
    return entry | changes | {"lines_gained": gain[0], "kills_gained": gain[1]}


def _describe(entry: dict[str, Any]) -> str:
    if entry["counterexample"]:
        return f"{entry['test']}: stays, with a COUNTEREXAMPLE: {entry['counterexample']}"
    if not entry["evolved"]:
        return f"{entry['test']}: stays; {entry['reason']}"
    set_up, assertions = (
        "changed" if entry[k] else "unchanged" for k in ("set_up_changed", "assertions_changed")
    )
    gain = f"{entry['lines_gained']:+} lines, {entry['kills_gained']:+} kills"
    return f"{entry['test']}: evolved; set-up {set_up}, assertions {assertions}; {gain}"
