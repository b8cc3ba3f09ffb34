"""Runs the analysis of one imported module, and gives its result as plain data."""

import ast
from dataclasses import dataclass, field
from typing import Any

from gen_tests import _native
from gen_tests.sandboxed.analysis.builder import Builder
from gen_tests.sandboxed.analysis.callables import Callables
from gen_tests.sandboxed.analysis.constructors import Constructors
from gen_tests.sandboxed.analysis.project import Project
from gen_tests.sandboxed.analysis.seeds import Seeds
from gen_tests.sandboxed.analysis.shapes import Shapes
from gen_tests.sandboxed.environment.mocks import UnknownNameError, find_by_name
from gen_tests.sandboxed.environment.world import World
from gen_tests.sandboxed.observe.sources import Sources
from gen_tests.sandboxed.subject.mutants import Mutant, find_mutants
from gen_tests.sandboxed.subject.revision import Revision
from gen_tests.syntax.exclusions import Exclusions
from gen_tests.syntax.goals import Goals
from gen_tests.syntax.trees import read_source


@dataclass
class Analysis:
    project: Project
    builder: Builder
    sources: Sources
    mutants: list[Mutant]
    rest: dict[str, Any]
    revision: Revision | None = None
    revised_goals: list[int] = field(default_factory=list)

    def as_data(self) -> dict[str, Any]:
        builder = self.builder
        flags = {"change": "", "has_watch": False, "is_settled": False, "is_revision": True}
        revisions = [
            flags | {"goal": goal, "line": self.rest["goals"][goal]["line"]}
            for goal in self.revised_goals
        ]
        return self.rest | {
            "callables": [
                vars(record) | {"parameters": list(map(vars, record.parameters))}
                for record in builder.callables
            ],
            "slots": [vars(s) | {"shapes": list(map(vars, s.shapes))} for s in builder.slots],
            "types": list(map(vars, builder.types)),
            "mutants": [mutant.as_data() for mutant in self.mutants] + revisions,
            "helpers": {name: vars(helper) for name, helper in builder.naming.helpers.items()},
        }


def analyse(
    project: Project,
    goals: Goals,
    exclusions: Exclusions,
    options: _native.Options,
    world: World,
    samples: dict[str, list[dict[str, str]]],
) -> Analysis:
    builder = Builder(project.naming)
    sources = Sources(project)
    shapes = Shapes(project, builder, sources, options)
    mocked = world.add_setups(shapes, options.mock)
    callables = Callables(shapes, goals, exclusions, {id(original) for original in mocked})
    for name in options.factory:
        owner, attribute = find_by_name(name, project, "--factory")
        source = project.naming.in_module(owner, attribute)
        record = callables.add_function(getattr(owner, attribute), name, source, None, True)
        if record is None or record.result_type < 0:
            raise UnknownNameError(f"--factory {name}: annotate the class that it returns")
    callables.add_targets()
    any_slot = shapes.untyped_element()
    constructors = Constructors(shapes, callables)
    constructors.complete()
    seeds = []
    with builder.item("the examples in docstrings and tests"):
        if options.seeds:
            seeds = Seeds(shapes, callables.methods).collect(constructors.foreign_classes, samples)
    rest = {
        "seeds": seeds,
        "goals": list(map(vars, goals.all)),
        "constants": callables.constants.of_module(),
        "entries": goals.entry_of_function,
        "tested_paths": [],
        "any_slot": any_slot,
        "range_builder": shapes.recipes.range_builder,
    }
    # Mutants edit their tree in place, so they get one of their own.
    mutants = find_mutants(ast.parse(read_source(project.path)), goals) if options.mutation else []
    return Analysis(project, builder, sources, mutants, rest)
