"""A claim about a callable that should hold for all inputs from some domains."""

from dataclasses import dataclass, field

from gen_tests.model.code import Code
from gen_tests.model.domains import Domain
from gen_tests.model.messages import sendable


@sendable
@dataclass
class Law:
    kind: str
    function: str
    name: str
    givens: dict[str, Domain]
    lines: list[Code]
    parameters: dict[str, str]  # the parameter that each variable stands for
    examples: list[list[Code]] = field(default_factory=list)
    counterexample: list[Code] | None = None
    line: int = 0  # of the function
