"""What the main process and a worker tell each other while properties are looked for."""

from dataclasses import dataclass, field

from gen_tests.model.code import Code
from gen_tests.model.domains import Domain
from gen_tests.model.messages import sendable

STEPS = "steps"  # the variable that holds a machine's sequence of rules


@sendable
@dataclass
class Rule:
    """A step of a state machine. Its lines may use `self`."""

    name: str
    givens: dict[str, Domain]
    lines: list[Code]
    precondition: Code | None = None


@sendable
@dataclass
class Program:
    """Lines to run on a value from each domain. Each item that they return gets a note.

    With `rules` it is a state machine: the lines set it up, and `invariants` follow each step.
    """

    givens: dict[str, Domain]
    lines: list[Code]
    rules: list[Rule] = field(default_factory=list)
    invariants: list[Code] = field(default_factory=list)

    def domains(self) -> dict[str, Domain]:
        steps = [["tuples", list(rule.givens.values())] for rule in self.rules]
        return self.givens | ({STEPS: [STEPS, steps]} if steps else {})


@sendable
@dataclass(frozen=True)
class Note:
    """About one result."""

    kind: str  # the name of its class, or `iterator`, `endless` or `array`
    digest: int  # equal for results that look alike
    number: float | None
    fields: list[str]  # its public attributes that are numbers


@sendable
@dataclass
class ClassFacts:
    name: str
    constructor: int
    type_id: int
    specials: list[str]  # the special methods that the project gives it, such as `eq`
    methods: list[int]  # callables, the inherited ones too


@sendable
@dataclass
class ArrayKit:
    """How an array library spells what properties need."""

    make: Code  # from nested lists
    strategy: Code  # for a shape and a strategy of elements
    identity: Code  # for a size
    close: Code  # the claim that two arrays are equal but for rounding
    models: list[tuple[str, Code]]  # words, and an expression of one array
    claims: list[tuple[str, Code]]  # words, and a claim about a result and its argument


@sendable
@dataclass
class Survey:
    """What may get properties, because it shows no sign of an effect."""

    trial: int  # the callable that runs a program
    callables: list[int]
    clock_readers: list[int]
    wrappers: list[int]  # they only return what another call gives
    nullable: list[str]  # `Version.build`, for each parameter whose default is None
    classes: list[ClassFacts]
    neighbours: list[Code]  # the functions of one argument that the rest of the package exports
    arrays: ArrayKit | None
