"""Gathers everything that could be asserted about a test's last call."""

import ast
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from gen_tests import _native
from gen_tests._native import Fact, FactKind, Relation
from gen_tests.model import code
from gen_tests.model.catalog import Form
from gen_tests.model.code import RESULT, Code, Syntax, named
from gen_tests.model.reader import template
from gen_tests.sandboxed import libraries
from gen_tests.sandboxed.analysis.catalog import Analysis
from gen_tests.sandboxed.doubles.facts import Interactions
from gen_tests.sandboxed.doubles.stand_in import StandIn
from gen_tests.sandboxed.environment.machine import Details
from gen_tests.sandboxed.environment.world import World
from gen_tests.sandboxed.execution.state import ModuleState
from gen_tests.sandboxed.observe.errors import expect_error
from gen_tests.sandboxed.observe.facts import SCALARS, Describer, equal, ranked, starts_with
from gen_tests.sandboxed.observe.views import views_of
from gen_tests.sandboxed.values.sources import is_proxy
from gen_tests.syntax.trees import definitions_in

RECEIVER = code.argument(0)
CALLBACKS = "gen_tests.support.asynchronous"  # where those that record their calls are made
INSIDE = named("inside")  # as `Fact::is_inside_block` expects
MOST_FACTS = 60
MOST_INSIDE = 2
SOLVERS_TOLERANCE = 1e-5  # where an iteration stops differs between releases
SHORTEST_START = 4
UNCHANGING = (*SCALARS, tuple)
Arguments = list[tuple[int, Any]]  # each with the position of its parameter


class Observer:
    def __init__(self, analysis: Analysis, world: World, state: ModuleState) -> None:
        self._analysis, self._world, self._state = analysis, world, state
        self._describer = Describer(analysis.project, analysis.sources)
        self._interactions = Interactions(
            world.built, analysis.project.naming, analysis.sources, self._describer
        )
        self._before: set[Code] = set()
        self._inside: list[Fact] = []  # what had changed inside the last call's block
        self._answers: dict[int, bool] = {}
        self.is_on_mutant = False
        self._machine = Details(analysis.project, world.scratch, world.borrowed_values)

    def before_call(self, arguments: Arguments) -> None:
        self._describer.folder = self._world.folder
        # A mutant's facts are only compared with the original's, so it matters not what changed.
        facts = () if self.is_on_mutant else (*self._of_arguments(arguments), *self._of_state())
        # All that a thread changes is put down to the call that joins it.
        is_settled = not self._world.has_a_thread_at_work()
        self._before = {f.claim() for f in facts if is_settled or f.kind == FactKind.WEAK}
        self._world.before_call()
        self._describer.stored = [text for store in self._world.stores for text in store.texts()]
        self._interactions.before_call()
        self._inside = []
        self._analysis.builder.blocks.on_entry = lambda: self._look_inside(arguments)

    def _look_inside(self, arguments: Arguments) -> None:
        variables = self._world.variable_facts(self._describer)
        seen = (*self._of_arguments(arguments), *self._of_state(), *variables)
        self._inside = [
            f for f in seen if f.claim() not in self._before and f.kind != FactKind.WEAK
        ]

    def _of_block(self, error: Code | None, arguments: Arguments) -> Iterator[Fact]:
        """What held inside it, how that stands afterwards, and whether its error came out."""
        inside = self._inside if self.is_on_mutant else self._inside[:MOST_INSIDE]
        for fact in () if error and not self.is_on_mutant else inside:
            yield Fact(FactKind.CONTEXT, INSIDE.call(fact.subject), fact.relation, fact.expected)
        after = [fact for fact in self._of_arguments(arguments) if fact.kind != FactKind.WEAK]
        changed = [fact for fact in after if any(fact.subject == f.subject for f in inside)]
        for fact in changed or after[:MOST_INSIDE] * bool(error):
            if fact.claim() in self._before:
                yield ranked(fact, FactKind.CONTEXT)
        if self._analysis.builder.blocks.has_escaped:
            raises = template("pytest.raises").call(error, match="failed")
            yield Fact(FactKind.CONTEXT, named("escapes"), Relation.WITHIN, raises)

    def after_call(
        self,
        called: int,
        arguments: Arguments,
        setups: list[Any],
        result: Any,
        error: BaseException | None,
        has_failed: bool,
    ) -> tuple[list[Fact], list[Code]]:
        """The facts, and the statements that undo what the test touched."""
        self._analysis.builder.blocks.on_entry = None
        facts = self._world.facts(self._describer, setups)
        if not self.is_on_mutant:
            self._state.guard.sweep()
        if facts is None:
            return [], []
        sent = self._interactions.facts(result)
        # Where the call fails, what it sent beforehand is seldom the point.
        is_over = error is None or isinstance(error, SystemExit)
        facts += (
            f if is_over or f.kind == FactKind.WEAK else ranked(f, FactKind.EXTRA) for f in sent
        )
        if has_failed:
            facts = []
        elif error is not None:
            expected = expect_error(error, self._analysis.project)
            facts.append(Fact(FactKind.CONTEXT, named("raises"), Relation.WITHIN, expected))
            facts += self._describer.error_fields(RESULT.dot("value"), error)
        else:
            facts = [*self._of_call(called, arguments, result)][:MOST_FACTS] + facts
            facts += [fact for store in self._world.stores for fact in store.facts(self._describer)]
            facts += self._of_shared(setups, [result, *(given for _, given in arguments)])
            for provider in libraries.loaded() if result is None else ():
                for view, seen in provider.global_views():
                    facts += self._describer.describe(view, seen, 1)
            if result is None and all(fact.kind != FactKind.MAIN for fact in facts):
                facts += self._world.logs.facts(self._describer)
            if self._world.has_left_a_thread():
                facts = [f for f in facts if RESULT in f.subject or f.kind == FactKind.CONTEXT]
        resets = self._world.resets()
        self._world.undo_patches()
        # A call that returns nothing may be there to set something.
        if (result is None or self._defines_class(called)) and error is None:
            known = self._before | {fact.claim() for fact in facts}
            facts += [fact for fact in self._of_state() if fact.claim() not in known]
        resets += () if self.is_on_mutant else self._state.resets_for_test()
        if self._world.has_solved():
            facts = [_native.loosened(fact, SOLVERS_TOLERANCE) for fact in facts]
        portable = [kept for fact in facts if (kept := self._portable(fact))]
        return portable, [reset for reset in resets if not self._machine.is_in(reset)]

    def _of_state(self) -> Iterator[Fact]:
        revision = self._analysis.revision
        for attribute in self._state.changes():
            if revision and revision.has_set(attribute.name, attribute.value):
                continue
            is_public = not attribute.name.startswith("_")
            if is_public and (value := self._analysis.sources.expectation(attribute.value, 100)):
                yield equal(attribute.source, value)
            elif (
                is_public and attribute.name and self._analysis.project.owns(type(attribute.value))
            ):
                yield from self._describer.describe(attribute.source, attribute.value, 1)

    def _was_chosen(self, kind: type, promised: int) -> bool:
        """Whether a result's class is one of several of the project's that it might have had."""
        analysis = self._analysis
        is_derived = any(map(analysis.project.owns, kind.__mro__[1:]))
        return is_derived and analysis.builder.type_of_instance(kind) != promised

    def _defines_class(self, called: int) -> bool:
        return code.defines_class(self._analysis.builder.callables[called].source)

    def _of_call(self, called: int, arguments: Arguments, result: Any) -> Iterator[Fact]:
        record = self._analysis.builder.callables[called]
        returned = [position for position, argument in arguments if argument is result]
        if self._defines_class(called):
            yield from self._describer.additions_to(RESULT, result, record.source)
        elif returned and self._analysis.project.owns(type(result)) and not callable(result):
            yield Fact(FactKind.MAIN, RESULT, Relation.IS, code.argument(returned[0]))
        elif result is not None:
            is_chosen = self._was_chosen(type(result), record.result_type)
            for fact in self._describer.describe(RESULT, result):
                is_type_check = fact.kind == FactKind.WEAK and fact.subject == RESULT
                yield ranked(fact, FactKind.MAIN) if is_chosen and is_type_check else fact
        if record.form == Form.WITH:
            yield from self._of_block(record.failure(), arguments)
        unchanged = []
        for fact in self._of_arguments(arguments):
            if fact.claim() not in self._before:
                yield ranked(fact, FactKind.MAIN)
            elif record.has_receiver and RECEIVER in fact.subject and (result is None or returned):
                is_weak = fact.kind == FactKind.WEAK  # that an object keeps its class says nothing
                unchanged.append(fact if is_weak else ranked(fact, FactKind.EXTRA))
        is_telling = self._may_answer(record.line)
        yield from () if is_telling else unchanged
        if result is None and record.form not in (Form.STATEMENT, Form.WITH):
            yield equal(RESULT, None, FactKind.EXTRA if is_telling else FactKind.WEAK)
        yield from unchanged if is_telling else ()

    def _of_shared(self, earlier: list[Any], described: list[Any]) -> Iterator[Fact]:
        """What a database holds, where the call reached it through another object."""
        for index, shared in enumerate(earlier):
            if all(shared is not other for other in (None, *described)):
                for view, seen in views_of(
                    code.earlier(index), shared, self._analysis.project.naming
                ):
                    facts = self._describer.describe(view, seen, 1)
                    yield from (ranked(fact, FactKind.EXTRA) for fact in facts)

    def _may_answer(self, line: int) -> bool:
        """False for a function that can only return None, of which `is None` says nothing."""
        if line not in self._answers:
            node = definitions_in(self._analysis.project.path).get(line)
            parts = ast.walk(node) if node else [ast.Raise()]
            self._answers[line] = any(
                isinstance(p, ast.Raise) or (isinstance(p, ast.Return) and p.value) for p in parts
            )
        return self._answers[line]

    def _of_arguments(self, arguments: Arguments) -> Iterator[Fact]:
        for position, argument in arguments:
            if (
                type(argument) is StandIn
                or is_proxy(type(argument))
                or isinstance(argument, UNCHANGING)
            ):
                continue
            if type(argument) is FunctionType and argument.__module__ == CALLBACKS:
                calls = code.argument(position).dot("calls")
                yield from self._describer.describe(calls, vars(argument)["calls"])
            is_opaque = callable(argument) or hasattr(argument, "__next__")
            is_own = is_opaque and self._analysis.project.owns(type(argument))
            if not is_opaque or is_own or hasattr(argument, "getvalue"):
                yield from self._describer.describe(code.argument(position), argument)

    def _portable(self, fact: Fact) -> Fact | None:
        """No address, absolute path or version is ever asserted."""
        if not self._machine.is_in(fact.expected) and not self._machine.is_in(fact.subject):
            return fact
        # What a text says before it comes to the machine is still worth checking.
        is_text = fact.kind == FactKind.MAIN and fact.expected.kind == Syntax.STR
        start = self._machine.before_first(fact.expected.text) if is_text else ""
        return starts_with(fact.subject, start) if len(start) >= SHORTEST_START else None
