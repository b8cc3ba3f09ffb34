"""Gathers everything that could be asserted about a test's last call."""

import re
from collections.abc import Iterator
from typing import Any

from gen_tests.model.catalog import Form
from gen_tests.model.marks import mark
from gen_tests.sandboxed.analysis.catalog import Analysis
from gen_tests.sandboxed.environment.machine import details_pattern
from gen_tests.sandboxed.environment.world import World
from gen_tests.sandboxed.observe.errors import expect_error
from gen_tests.sandboxed.observe.facts import SCALARS, Describer, Fact, FactKind, equal
from gen_tests.sandboxed.subject.state import ModuleState

RESULT, RECEIVER = mark("$result"), mark("$arg0")
MOST_FACTS = 60
TEXT_START = re.compile(r'"[^"\\]{4,}')
UNCHANGING = (*SCALARS, tuple)
Arguments = list[tuple[int, Any]]  # each with the position of its parameter


class Observer:
    def __init__(self, analysis: Analysis, world: World, state: ModuleState) -> None:
        self._analysis, self._world, self._state = analysis, world, state
        self._describer = Describer(analysis.project, analysis.sources)
        self._before: set[str] = set()
        self.is_on_mutant = False
        self._machine = details_pattern(analysis.project, world.scratch, world.borrowed_values)

    def before_call(self, arguments: Arguments) -> None:
        self._describer.folder = self._world.folder
        # A mutant's facts are only compared with the original's, so it matters not what changed.
        facts = () if self.is_on_mutant else self._of_arguments(arguments)
        self._before = {fact.text for fact in facts}
        self._world.before_call()

    def after_call(
        self,
        called: int,
        arguments: Arguments,
        setups: list[Any],
        result: Any,
        error: BaseException | None,
        has_failed: bool,
    ) -> list[Fact]:
        facts = self._world.facts(self._describer, setups)
        if facts is None:
            return []
        if has_failed:
            facts = [fact for fact in facts if fact.kind == FactKind.EFFECT]
        elif error is not None:
            expected = expect_error(error, self._analysis.project)
            facts.append(Fact(FactKind.CONTEXT, "raises", expected))
        else:
            facts = [*self._of_call(called, arguments, result)][:MOST_FACTS] + facts
        self._world.undo_patches()
        for attribute, reset_line in self._state.changes():
            # A call that returns nothing may be there to set something.
            is_setting = result is None and error is None and not attribute.name.startswith("_")
            if is_setting and (value := self._analysis.sources.expectation(attribute.value, 100)):
                facts.append(equal(attribute.source, value))
            facts.append(Fact(FactKind.EFFECT, reset_line, reset_line))
        return [portable for fact in facts if (portable := self._portable(fact))]

    def _of_call(self, called: int, arguments: Arguments, result: Any) -> Iterator[Fact]:
        record = self._analysis.builder.callables[called]
        returned = [position for position, argument in arguments if argument is result]
        if returned and self._analysis.project.owns(type(result)) and not callable(result):
            yield Fact(FactKind.MAIN, RESULT, f"{RESULT} is {mark(f'$arg{returned[0]}')}")
        elif result is not None:
            yield from self._describer.describe(RESULT, result)
        unchanged = []
        for fact in self._of_arguments(arguments):
            if fact.text not in self._before:
                yield fact._replace(kind=FactKind.MAIN)
            elif record.has_receiver and RECEIVER in fact.subject and (result is None or returned):
                unchanged.append(fact._replace(kind=FactKind.EXTRA))
        if result is None and record.form not in (Form.STATEMENT, Form.WITH):
            yield Fact(FactKind.EXTRA, RESULT, f"{RESULT} is None")
        yield from unchanged

    def _of_arguments(self, arguments: Arguments) -> Iterator[Fact]:
        for position, argument in arguments:
            if isinstance(argument, UNCHANGING):
                continue
            is_opaque = callable(argument) or hasattr(argument, "__next__")
            is_own = is_opaque and self._analysis.project.owns(type(argument))
            if not is_opaque or is_own or hasattr(argument, "getvalue"):
                yield from self._describer.describe(mark(f"$arg{position}"), argument)

    def _portable(self, fact: Fact) -> Fact | None:
        """No address, absolute path or version is ever asserted."""
        found = self._machine.search(fact.text)
        if not found:
            return fact
        # What a text says before it comes to the machine is still worth checking.
        start = fact.text[: found.start()].removeprefix(f"{fact.subject} == ")
        if fact.kind == FactKind.MAIN and TEXT_START.fullmatch(start):
            return fact._replace(text=f'{fact.subject}.startswith({start}")', fallback="")
        return None
