import ast
import importlib.util
import json
import subprocess
import sys
import textwrap

import pytest

from gen_tests import _native
from gen_tests.syntax.codes import install_probes
from gen_tests.syntax.exclusions import Exclusions
from gen_tests.syntax.statements import instrument


def load(source, instrumented=True):
    source = textwrap.dedent(source)
    tree, namespace = ast.parse(source), {}
    goals = instrument(tree, Exclusions(source, "m")).all if instrumented else []
    install_probes()
    exec(compile(tree, "m.py", "exec"), namespace)
    return namespace["f"], goals


def distance_to_true(condition, value):
    function, goals = load(f"def f(x):\n    if {condition}:\n        return 1")
    return _native.measure(len(goals), lambda: function(value))[1]


@pytest.mark.parametrize(
    ("condition", "far", "near", "hit"),
    [
        ("x == 100", 3, 98, 100),
        ("x > 2.5", -4.0, 2.5, 2.6),
        ("x == 'open'", "z", "oped", "open"),
        ("x == b'ab'", b"", b"aa", b"ab"),
        ("x == [1, 2]", [], [1, 3], [1, 2]),
        ("x in {10, 50}", 30, 49, 50),
        ("'key' in x", "", "a kez", "a key"),
        ("x.startswith('tk-')", "zzzz", "tk.1", "tk-1"),
        ("any(n > 9 for n in x)", [0], [9], [10]),
    ],
)
def test_distance_falls_towards_the_goal(condition, far, near, hit):
    distances = [distance_to_true(condition, value) for value in (far, near, hit)]
    assert distances[0] > distances[1] > distances[2] == 0


@pytest.mark.parametrize("is_joined", [True, False])
def test_what_a_new_thread_reaches_counts_only_at_a_join(is_joined):
    function, goals = load("def f(x):\n    if x == 100:\n        return 1")

    def start_a_thread():
        _native.note_thread()
        function(100)
        _native.note_started()
        if is_joined:
            _native.note_join()

    assert _native.measure(len(goals), start_a_thread).get(1) == (0 if is_joined else None)


@pytest.mark.parametrize(("condition", "hit"), [("x is None", None), ("isinstance(x, str)", "")])
def test_conditions_without_a_gradient_still_report(condition, hit):
    assert (distance_to_true(condition, 3), distance_to_true(condition, hit)) == (1, 0)


def test_goals_depend_on_the_outcomes_that_lead_to_them():
    _, goals = load("def f(hot, wet):\n    if hot or wet:\n        return 1\n    return 2")
    outcomes = [{goals[parent].condition for parent in goal.parents} for goal in goals[-2:]]
    assert outcomes == [{"`hot` is never true", "`wet` is never true"}, {"`wet` is never false"}]


class Noisy:
    """Logs each thing that Python asks of it."""

    def __init__(self, log, truth):
        self.log, self.truth = log, truth

    def __bool__(self):
        self.log.append("bool")
        return self.truth

    def __lt__(self, other):
        self.log.append("lt")
        return self

    def __contains__(self, item):
        self.log.append("contains")
        return self.truth


@pytest.mark.parametrize("truth", [True, False])
@pytest.mark.parametrize("use", ["return {}", "return 1 if {} else 2", "assert ({}) or True"])
@pytest.mark.parametrize(
    "expression",
    ["v() and v()", "v() or v() and v()", "not v()", "v() < v() < v()", "1 in v()", "v() < v()"],
)
def test_operands_are_asked_exactly_what_python_asks(expression, use, truth):
    logs = []
    for instrumented in (False, True):
        log = []
        function, goals = load(f"def f(v):\n    {use.format(expression)}", instrumented)
        make = lambda log=log: log.append("operand") or Noisy(log, truth)  # noqa: E731
        _native.measure(len(goals), lambda function=function, make=make: function(make))
        logs.append(log)
    assert logs[0] == logs[1]


RUN_SUITE = """
import importlib, importlib.util, json, sys, unittest
from gen_tests import _native
from gen_tests.syntax.exclusions import Exclusions
from gen_tests.sandboxed.subject.instrumenting_loader import InstrumentingLoader

suite, subject, goals = sys.argv[1], sys.argv[2], 0
if subject:
    path = importlib.util.find_spec(subject).origin
    loader = InstrumentingLoader(subject, path, Exclusions("", subject), True)
    loader.load()
    goals = len(loader.goals.all)
result = unittest.TestResult()
tests = unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module(suite))
reached = _native.measure(goals, lambda: tests.run(result))
failed = sorted(str(test) for test, _ in result.failures + result.errors)
print(json.dumps([result.testsRun, failed, len(reached)]))
"""


@pytest.mark.parametrize(
    "name", ["calendar", "argparse", "difflib", "fractions", "patma", "grammar"]
)
def test_cpythons_own_tests_give_the_same_results(name, tmp_path):
    suite = f"test.test_{name}"
    if not (importlib.util.find_spec("test") and importlib.util.find_spec(suite)):
        pytest.skip("this Python comes without its test suite")
    results = []
    for subject in ("", suite if name in ("patma", "grammar") else name):
        command = [sys.executable, "-B", "-c", RUN_SUITE, suite, subject]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        results.append(json.loads(done.stdout.splitlines()[-1]))
    plain, instrumented = results
    assert instrumented[:2] == plain[:2]
    assert instrumented[2] > 100
