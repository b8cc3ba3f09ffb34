"""The way from a finished search to a file of properties: discover, attack, confirm."""

import contextlib
from dataclasses import dataclass, replace

from gen_tests.errors import UserError
from gen_tests.host.conversation import Conversation
from gen_tests.host.output import Destination
from gen_tests.host.properties.property_file import counterexample, write_laws
from gen_tests.host.subject_process import Briefing, SubjectProcess
from gen_tests.host.suites.measurement import Bench
from gen_tests.host.upkeep.earlier import Earlier
from gen_tests.host.upkeep.merging import prepare_context
from gen_tests.model import code
from gen_tests.model.domains import is_decidable, kinds_in
from gen_tests.model.jobs.discovery import DISCOVERY, DiscoveryJob, Example
from gen_tests.model.jobs.program import Done
from gen_tests.model.laws import Law
from gen_tests.model.outcomes import Status
from gen_tests.model.report import Finding, Property

SECONDS_TO_DISCOVER = 40
ATTACK = {
    "budget": 3,
    "max_executions": 0,
    "plateau": 20_000,
    "mutation": "false",
    "algo": "dynamosa",
}
WORTH_REPORTING = ("round trip", "involution", "idempotent")
CONFIRMING = ("settings(deadline=None)", "settings(deadline=None, max_examples=150)")
SLOWEST_SECONDS = 4  # nobody would keep a slower one, and Hypothesis may object to it
Laws = list[Law]


@dataclass
class PropertyStage:
    bench: Bench
    destination: Destination
    subject: SubjectProcess  # closed by now
    earlier: Earlier

    def run(self, examples: list[Example]) -> tuple[list[Property], list[Finding]]:
        """Adds to the earlier files. Gives the report's properties and findings."""
        file = self.earlier.files.get(self.destination.properties)
        laws = list({law.name: law for law in reversed(self._discover(examples))}.values())[::-1]
        # A callable that has properties keeps those, so that another seed adds no noise.
        stems = {c.name: f"test_{c.words}_" for c in reversed(self.subject.catalog.callables)}
        taken = file.tests if file else []
        laws = [law for law in laws if not any(t.startswith(stems[law.function]) for t in taken)]
        self._attack(laws)
        held = self._confirmed([law for law in laws if not law.counterexample], "passed")
        broken = [law for law in laws if law.counterexample and law.kind in WORTH_REPORTING]
        broken = self._confirmed([law for law in broken if _is_convincing(law)], "xfailed")
        self.earlier.add(self.destination.properties, self._text(held, joins=True))
        self.earlier.add_findings(self._text(broken, joins=True))
        properties = [Property(function=law.function, kind=law.kind, name=law.name) for law in held]
        return properties, list(map(_as_finding, broken))

    def _discover(self, examples: list[Example]) -> Laws:
        subject, confinement = self.subject, self.bench.confinement
        job: DiscoveryJob = {
            **subject.module,
            "catalog": subject.catalog,
            "examples": examples,
            "seconds": SECONDS_TO_DISCOVER,
        }
        scratch = confinement.new_scratch()
        with Conversation(confinement, DISCOVERY, scratch, job, subject.environment()) as child:
            messages = child.receive(3 * SECONDS_TO_DISCOVER)
            if Done() not in messages:
                name, cause = subject.target.name, child.last_words()
                raise UserError(f"the search for properties of {name} stopped: {cause}")
        lines = {record.name: record.line for record in reversed(subject.catalog.callables)}
        return [replace(law, line=lines[law.function]) for law in messages if isinstance(law, Law)]

    def _attack(self, laws: Laws) -> None:
        # The search cannot keep its inputs among a few samples, nor build a list of calls.
        targets = [
            law
            for law in laws
            if law.parameters
            and not any("sampled" in kinds_in(domain) for domain in law.givens.values())
        ]
        if not targets:
            return
        options = self.bench.options.copy()
        for name, value in ATTACK.items():
            options.set(name, [str(value)])
        if self.bench.options.max_executions:
            options.set("max_executions", [str(min(self.bench.options.max_executions, 50_000))])
        arguments = self.bench.confinement, self.bench.target, self.destination, options
        with contextlib.closing(SubjectProcess(*arguments, 1, Briefing(laws=targets))) as subject:
            session = subject.new_session(options)
            session.search()
            session.finish(4)
            found = dict(session.counterexamples())
        for law in targets:
            if law.name in found:
                law.counterexample = [found[law.name][name] for name in law.givens]

    def _text(self, laws: Laws, joins: bool = False) -> str:
        context = self.subject.file_context()
        if laws and joins:
            path = (
                self.destination.findings if laws[0].counterexample else self.destination.properties
            )
            prepare_context(context, self.earlier.files.get(path))
        return write_laws(laws, self.bench.target.name, context, self.subject.catalog.for_engine())

    def _confirmed(self, laws: Laws, status: Status) -> Laws:
        if not laws:
            return []
        text = self._text(laws).replace(*CONFIRMING)
        results = self.bench.results({self.destination.properties: text}, unmetered=".py")
        if results.errors:
            raise UserError(f"pytest cannot load the properties, {results.errors[0]}")
        quick = [test for test in results.tests if test["seconds"] < SLOWEST_SECONDS]
        names = {test["id"].partition("::")[2] for test in quick if test["status"] == status}
        return [law for law in laws if law.name in names]


def _is_convincing(law: Law) -> bool:
    """On text of one alphabet, such as digits, a counterexample is mostly a second spelling."""
    domains = law.givens.values()
    return all(
        is_decidable(domain) and not (domain[0] == "text" and domain[1]) for domain in domains
    )


def _as_finding(law: Law) -> Finding:
    call = str(code.block(counterexample(law)))
    return {"function": law.function, "kind": "contract", "line": law.line, "call": call}
