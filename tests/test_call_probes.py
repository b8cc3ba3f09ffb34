"""Few statements have a probe, so random programs check what is inferred for the others."""

import ast
import contextlib
import random
import sys
import threading
from collections import Counter

import pytest

from gen_tests import _native
from gen_tests.syntax.call_records import end_watch, install_call_probes
from gen_tests.syntax.calls import paths_of, watch_calls

SIMPLE = [
    "pass",
    "x = toss()",
    "x = [toss(),\n     toss()]",
    "x = (\n    toss()\n)",
    "toss(); toss()",
    "x = (toss(),\n     toss()); toss()",
    "x = [toss() for _ in 'a']",
    "assert toss() or toss()",
    "if toss(): toss()",
    "if toss(): return",
    "return",
    "raise KeyError",
    "raise",
]
COMPOUND = [
    ["if toss():"],
    ["if (toss() and\n        toss()):", "else:"],
    ["if toss():", "elif toss():", "else:"],
    ["while toss():"],
    ["while toss():", "else:"],
    ["for _ in tosses():", "else:"],
    ["try:", "except KeyError:"],
    ["try:", "except (toss() and KeyError or OSError):", "except ValueError:", "else:"],
    ["try:", "finally:"],
    ["try:", "except Exception:", "else:", "finally:"],
    ["with guard():"],
    ["with (guard(),\n      guard()):"],
    ["match toss():\n  case True if toss():", "  case False:"],
]
KINDS = {
    "function": ("def", ["return toss()", "return (\n    toss())"]),
    "generator": ("def", ["yield toss()", "x = (toss(),\n     (yield))", "return toss()"]),
    "coroutine": ("async def", ["await Pause()", "return await Pause()"]),
    "async generator": ("async def", ["yield toss()", "await Pause()"]),
}


def random_block(chance, simple, depth, is_in_loop=False):
    lines = []
    for _ in range(chance.randint(1, 3)):
        if depth == 0 or chance.random() < 0.5:
            lines += chance.choice(simple + ["break", "continue"] * is_in_loop).split("\n")
            continue
        for header in chance.choice(COMPOUND):
            loops = is_in_loop or header.startswith(("while", "for"))
            lines += header.split("\n") + random_block(chance, simple, depth - 1, loops)
    return ["    " + line for line in lines]


class EveryStatement(ast.NodeTransformer):
    def visit(self, node):
        self.generic_visit(node)
        if not isinstance(node, ast.stmt) or node.lineno == 1:
            return node
        return [ast.parse(f"lines.add({node.lineno})").body[0], node]


class Pause:
    def __await__(self):
        yield


def world(seed):
    """What a program calls. Each of these may raise, and a seed decides when."""
    chance = random.Random(seed)

    def toss():
        if chance.random() < 0.12:
            raise chance.choice([KeyError, ValueError])
        return chance.random() < 0.5

    def tosses():
        while toss():
            yield

    class Guard:
        def __enter__(self):
            toss()

        def __exit__(self, *error):
            return toss()

    return {"toss": toss, "tosses": tosses, "guard": Guard, "Pause": Pause, "lines": set()}


def drive(started, steps):
    """Runs it for some steps, throws in an error, and runs it to its end."""
    for step in range(sys.maxsize):
        if hasattr(started, "asend"):
            drive(started.athrow(KeyError) if step == steps else started.asend(None), -1)
        elif not hasattr(started, "send"):
            return
        else:
            try:
                started.throw(KeyError) if step == steps else started.send(None)
            except StopIteration:
                return


def call(code, seed):
    names = world(seed)
    exec(code, names)
    try:
        drive(names["f"](), 1 + seed % 4)
    except Exception as error:
        return tuple(sorted(names["lines"])), type(error)
    return tuple(sorted(names["lines"])), None


@contextlib.contextmanager
def watched(source):
    """Gives the code, and a counter that holds the calls of each path afterwards."""
    tree, calls = ast.parse(source), Counter()
    functions = watch_calls(tree, 0)
    install_call_probes([function.statements for function in functions])
    _native.watch_test(0, None)
    try:
        yield compile(tree, "m.py", "exec"), calls
    finally:
        paths = paths_of(functions, end_watch())
    for path in paths:
        calls[tuple(path["lines"])] += path["calls"]


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("kind", KINDS)
def test_paths_are_those_that_a_probe_on_every_statement_sees(kind):
    keyword, own = KINDS[kind]
    for number in range(100):
        body = random_block(random.Random(number), SIMPLE + own * 3, depth=3)
        source = "\n".join([f"{keyword} f():", *body])
        dense = compile(EveryStatement().visit(ast.parse(source)), "m.py", "exec")
        expected = [call(dense, seed) for seed in range(30)]
        with watched(source) as (code, calls):
            errors = [call(code, seed)[1] for seed in range(30)]
        assert errors == [error for _, error in expected], source
        assert calls == Counter(lines for lines, _ in expected), source


def test_a_call_that_has_not_ended_counts_as_far_as_it_got():
    source = "def f():\n 1/1\n yield\n 1/0\ndef g(a, b):\n 1/1\n a.set() or b.wait()\n return"
    began, may_end, names = threading.Event(), threading.Event(), {}
    with watched(source) as (code, calls):
        exec(code, names)
        next(suspended := names["f"]())
        thread = threading.Thread(target=names["g"], args=(began, may_end))
        thread.start()
        began.wait()
    may_end.set()
    thread.join()
    suspended.close()
    assert calls == {(2, 3): 1, (6, 7): 1}


def test_calls_that_overflow_the_stack_leave_nothing_behind_for_the_next():
    names = {}
    with watched("def f(n):\n if n:\n  return f(n)\n return 0") as (code, calls):
        exec(code, names)
        with pytest.raises(RecursionError):
            names["f"](1)
        names["f"](0)
    assert calls[2, 4] == 1
    assert calls[2, 3] > 100
