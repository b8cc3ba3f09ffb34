"""Finds a module's laws. The child sends each as it is found, and then `Done`."""

from gen_tests.model.code import Code
from gen_tests.model.jobs.program import Done, Program
from gen_tests.model.jobs.zygote import ModuleJob
from gen_tests.model.laws import Law
from gen_tests.model.module_catalog import Catalog

Example = tuple[str, dict[str, Code], bool]  # a callable, its arguments, and whether it is written


class DiscoveryJob(ModuleJob):
    catalog: Catalog
    examples: list[Example]
    seconds: float


DISCOVERY = Program[DiscoveryJob, Law | Done]("gen_tests.sandboxed.entry.discovery")
