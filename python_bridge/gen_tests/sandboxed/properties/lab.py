"""Runs calls and laws on inputs that are given as code, each with a time limit."""

import signal
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from gen_tests.model.code import Code, Syntax
from gen_tests.model.domains import Domain
from gen_tests.sandboxed.analysis.naming import Naming
from gen_tests.sandboxed.properties.sampler import Sampler

SECONDS_PER_CALL = 0.05
LONGEST_ITERATOR = 5000


class TooSlow(BaseException):
    pass


@dataclass
class Trial:
    sources: Sequence[Code]
    result: Any = None
    error: BaseException | None = None


def _interrupt(*_: object) -> None:
    raise TooSlow


class Lab:
    def __init__(self, naming: Naming, words: Sequence[str]) -> None:
        self.naming, self.sampler = naming, Sampler(words)
        self._makers: dict[Code, Callable[[], Any]] = {}
        signal.signal(signal.SIGPROF, _interrupt)

    def value(self, source: Code) -> Any:
        """A new object each time, since calls may change their arguments."""
        if source not in self._makers:
            self._makers[source] = self.naming.evaluate(Code(Syntax.LAMBDA, parts=[source]))
        return self._makers[source]()

    def inputs(self, domains: Sequence[Domain], count: int) -> Iterator[list[Code]]:
        for _ in range(count):
            yield list(map(self.sampler.draw, domains))

    def attempt(self, function: Callable[..., Any], sources: Sequence[Code]) -> Trial:
        try:
            try:
                signal.setitimer(signal.ITIMER_PROF, SECONDS_PER_CALL, SECONDS_PER_CALL)
                result = function(*map(self.value, sources))
                if isinstance(result, Iterator):
                    result = Drained(islice(result, LONGEST_ITERATOR))
                    if len(result) == LONGEST_ITERATOR:
                        raise TooSlow
                return Trial(sources, result)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
        except BaseException as error:
            return Trial(sources, error=error)


class Drained(list[Any]):
    """The items of a returned iterator."""
