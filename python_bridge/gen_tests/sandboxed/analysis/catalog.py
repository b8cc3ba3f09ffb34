"""Runs the analysis of one imported module, and gives its result as a catalog."""

import ast
from dataclasses import dataclass, field

from gen_tests import _native
from gen_tests.model import module_catalog
from gen_tests.model.catalog import to_values
from gen_tests.model.jobs.zygote import Samples
from gen_tests.model.module_catalog import Catalog
from gen_tests.sandboxed import providers
from gen_tests.sandboxed.analysis.builder import Builder
from gen_tests.sandboxed.analysis.callables import Callables
from gen_tests.sandboxed.analysis.constructors import Constructors
from gen_tests.sandboxed.analysis.factories import Factories
from gen_tests.sandboxed.analysis.oracles import Oracles
from gen_tests.sandboxed.analysis.project import Project
from gen_tests.sandboxed.analysis.routes import Routes
from gen_tests.sandboxed.analysis.seeds import Seeds
from gen_tests.sandboxed.analysis.shapes import Shapes
from gen_tests.sandboxed.analysis.subclasses import Subclasses
from gen_tests.sandboxed.analysis.workshop import Workshop
from gen_tests.sandboxed.doubles.patches import Patches, UnknownNameError, find_by_name
from gen_tests.sandboxed.environment.conftests import Conftests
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
    catalog: Catalog  # it shares the builder's records
    revision: Revision | None = None
    revised_goals: list[int] = field(default_factory=list)

    def add_revision(self, revision: Revision, goals: list[int]) -> None:
        """The old module is one more mutant at each of these goals."""
        self.revision, self.revised_goals = revision, goals
        self.catalog.revision_edits, clues = len(revision.edits), to_values(revision.clues)
        self.catalog.mutants += [
            module_catalog.Mutant(
                goal, self.catalog.goals[goal].line, is_revision=True, clues=clues
            )
            for goal in goals
        ]


def analyse(
    project: Project,
    goals: Goals,
    exclusions: Exclusions,
    options: _native.Options,
    world: World,
    samples: Samples,
    conftests: list[str],
) -> Analysis:
    builder = Builder(project.naming)
    sources = Sources(project)
    shapes = Shapes(project, builder, sources, options, goals)
    mocked = world.add_setups(shapes, options.mock)
    callables = Callables(shapes, goals, exclusions, {id(original) for original in mocked})
    fixtures = Conftests(conftests, project, world.guard, world.fixtures)
    for provider in providers.loaded():
        with builder.item(f"the use of {provider.library}"):
            provider.join(Workshop(shapes, callables, world, fixtures, goals))
    for name in options.factory:
        owner, attribute = find_by_name(name, project, "--factory")
        source = project.naming.in_module(owner, attribute)
        record = callables.add_function(getattr(owner, attribute), name, source, None, True)
        if record is None or record.result_type < 0:
            raise UnknownNameError(f"--factory {name}: annotate the class that it returns")
    routes = Routes(shapes, callables, goals)
    routes.find()
    callables.add_targets()
    call_sites = []
    with builder.item("the calls that leave the module"):
        if options.doubles:
            call_sites = Patches(shapes).call_sites(goals, callables.mocked)
    any_slot = shapes.untyped_element()
    constructors = Constructors(shapes, callables)
    subclasses, factories = Subclasses(shapes, callables), Factories(shapes, callables)
    subclasses.add_own()
    for step in (subclasses.complete, factories.add_functions, subclasses.complete):
        step()
        constructors.complete()  # each step may call for more classes
    shapes.class_arguments.offer_matching_data()
    factories.add_fixtures(fixtures)
    with builder.item("the database and the parser"):
        shapes.documents.complete()
    routes.add(world.fixtures)
    seeds = []
    with builder.item("the examples in docstrings and tests"):
        if options.seeds:
            seeds = Seeds(shapes, callables.methods).collect(constructors.foreign_classes, samples)
    oracles = Oracles(project, builder, callables.methods).collect()
    constants = callables.constants.of_module()
    # Mutants edit their tree in place, so they get one of their own.
    tree = ast.parse(read_source(project.path))
    mutants = find_mutants(tree, goals, vars(project.module)) if options.mutation else []
    catalog = Catalog(
        callables=builder.callables,
        slots=builder.slots,
        types=builder.types,
        helpers=builder.naming.helpers,
        goals=goals.all,
        entries={str(line): goal for line, goal in goals.entry_of_function.items()},
        mutants=[module_catalog.Mutant(**mutant.as_data()) for mutant in mutants],
        constants=constants,
        seeds=seeds,
        any_slot=any_slot,
        call_sites=call_sites,
        oracles=oracles,
        range_builder=shapes.recipes.range_builder,
    )
    return Analysis(project, builder, sources, mutants, catalog)
