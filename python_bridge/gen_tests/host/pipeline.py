"""One module's way from import to written tests."""

import contextlib
import os
import time
from dataclasses import dataclass
from typing import Any

from gen_tests import _native
from gen_tests.errors import UserError
from gen_tests.host.confinement import Confinement
from gen_tests.host.output import OutputFolder
from gen_tests.host.properties.stage import PropertyStage
from gen_tests.host.schedule import Schedule
from gen_tests.host.subject_process import SubjectProcess
from gen_tests.host.suites.measurement import Bench
from gen_tests.host.targets import Target, check_name, parse
from gen_tests.host.upkeep.earlier import Earlier, is_among
from gen_tests.host.upkeep.merging import prepare_context
from gen_tests.host.upkeep.revisions import Commit
from gen_tests.host.upkeep.settling import Known
from gen_tests.host.verification import Verified, Verifier
from gen_tests.model.catalog import Role
from gen_tests.model.coverage import Coverage
from gen_tests.syntax.differences import changed_spans

SECONDS_FOR_KNOWN_MUTANTS = 300


@dataclass
class Setting:
    """What all modules of a run share."""

    options: _native.Options
    confinement: Confinement
    output: OutputFolder
    schedule: Schedule
    commit: Commit | None


class ModuleRun:
    """The terminal reads `phase` and `session` from another thread."""

    def __init__(self, target: Target, setting: Setting, islands: int) -> None:
        self.target, self.destination = target, setting.output.destination(target)
        self._setting, self._options, self._islands = setting, setting.options, islands
        self._bench = Bench(
            setting.confinement, target, setting.options, companions=setting.output.companions
        )
        self._known = Known()
        self.phase = "waiting"
        self.session: _native.Session | None = None
        self.goal_count = 0
        self.is_interrupted = False
        self.error: UserError | None = None
        self.entry: dict[str, Any] | None = None  # its part of the report
        self.coverage = Coverage()  # with --extend, of the existing tests too
        self.tests_of_lines: dict[int, set[str]] = {}

    def interrupt(self) -> None:
        self.is_interrupted = True
        if session := self.session:
            session.interrupt()

    def run(self) -> None:
        try:
            self._options = self._setting.schedule.options_for(self.target)
            if not self.is_interrupted:
                self.phase = "importing"
                self.entry = self._entry = _blank_entry(self.target)
                self._run()
        except UserError as error:
            self.entry, self.error = None, error
        except (OSError, RuntimeError) as error:
            self.entry, self.error = None, UserError(f"cannot test {self.target.name}: {error}")
        except Exception as error:  # a fault of ours, which must not cost the other modules
            cause = f"{type(error).__name__}: {error}"
            fix = "This is a fault in gen-tests; please report it."
            self.entry, self.error = (
                None,
                UserError(f"cannot test {self.target.name}: {cause}. {fix}"),
            )
        finally:
            self.session, self.phase = None, "done"

    def _run(self) -> None:
        setting, entry, known = self._setting, self._entry, self._known
        check_name(self.target.path)
        tree, extras = parse(self.target.path), dict[str, Any]()
        if setting.commit:
            old_source = setting.commit.read(self.target.path)
            known.changed = changed_spans(old_source, tree)
            if not known.changed:
                entry["stop_reason"] = "unchanged"
                return
            if old_source:
                (old_path := setting.confinement.new_scratch() / "old.py").write_bytes(old_source)
                extras = {"old_path": str(old_path)}
                extras["changed"] = [(span.start, span.stop) for span in known.changed]
        earlier = Earlier(self._bench, self.destination, setting.output)
        if self._options.seeds:
            extras["test_files"] = [
                *map(str, earlier.files),
                *setting.output.existing_tests(self.target),
            ]
        existing = self._study_existing_tests() if self._options.extend else Coverage()
        arguments = setting.confinement, self.target, self.destination, self._options, self._islands
        subject = SubjectProcess(*arguments, samples=known.samples(), **extras)
        with contextlib.closing(subject):
            entry |= {"mocked": subject.reply["mocked"], "blocked": subject.reply["blocked"]}
            self._bench.variables = subject.variables.borrowed
            earlier.add_guard(subject.guard_call(), subject.guarded_packages())
            entry["notes"] += [
                f"could not analyse {item}" for item in dict.fromkeys(subject.reply["skipped"])
            ]
            if made_up := subject.variables.made_up:
                entry["notes"].append(f"made up a value for {', '.join(made_up)}")
            if problem := subject.reply["revision_error"]:
                entry["notes"].append(f"the earlier revision cannot be compared: {problem}")
            own = self._study_earlier_tests(earlier) if earlier.files else Coverage()
            fates: list[str] = []
            if entry["stop_reason"] != "behaviour changed":
                own, fates = self._generate(subject, earlier, own)
                entry["files"] = earlier.save()
        self._sum_up(subject.catalog["mutants"], fates, own, existing)

    def _mutant_seconds(self, is_needed: bool) -> float:
        options = self._options
        is_shown = options.report or options.markdown or options.html or options.fail_under_mutation
        if not options.mutation or not (is_needed or is_shown):
            return 0
        return max(options.budget, 2) if options.total_budget else SECONDS_FOR_KNOWN_MUTANTS

    def _study_existing_tests(self) -> Coverage:
        self.phase = "running the existing tests"
        words = [*self._options.extend, f"--ignore={self._setting.output.path}"]
        results = self._bench.results(words)
        if not results.passes():
            cause = [
                *results.errors,
                *(test["error"] for test in results.failures()),
                "none was found",
            ]
            raise UserError(f"no test that --extend names passes in the sandbox: {cause[0]}")
        self._known.theirs = self._bench.reach(
            words, self._mutant_seconds(True), self._islands, True
        )
        self._entry["existing"] = results.coverage.as_entry() | {
            "mutants": self._known.score(self._known.theirs.mutants, []),
            "failing": results.errors_and_failed_ids(),
        }
        return results.coverage

    def _study_earlier_tests(self, earlier: Earlier) -> Coverage:
        self.phase = "running the earlier tests"
        known, options = self._known, self._options
        results = earlier.review(options.accept)
        self._entry |= {"changes": earlier.changes, "kept_tests": results.passes()}
        self._entry["findings"] = earlier.findings()
        if earlier.changes and not options.accept:
            self._entry["stop_reason"] = "behaviour changed"
        elif texts := earlier.texts(self.destination.tests):
            known.reopens_survivors = earlier.has_lost_tests or known.changed is not None
            seconds = self._mutant_seconds(known.reopens_survivors or bool(options.extend))
            known.ours = self._bench.reach(texts, seconds, self._islands, _wants_paths(options))
            known.is_scored = seconds > 0
        return results.coverage

    def _generate(
        self, subject: SubjectProcess, earlier: Earlier, coverage: Coverage
    ) -> tuple[Coverage, list[str]]:
        """The coverage of our tests, old and new, and the fate of each mutant under the new."""
        catalog, entry, options = subject.catalog, self._entry, self._options
        roles = (Role.TARGET, Role.PRIVATE) if options.private_calls else (Role.TARGET,)
        if not catalog["goals"] or not any(c["role"] in roles for c in catalog["callables"]):
            entry["stop_reason"] = "nothing to test"
            return coverage, []
        if not self._known.settle(catalog) and not _wants_paths(options) and not options.hypothesis:
            entry["stop_reason"] = "nothing to add"
            return coverage, []
        session = subject.new_session(options)
        verified = self._search_and_verify(subject, session, earlier)
        summary = session.summary()
        fates: list[str] = summary.pop("fates")
        noted = entry["findings"]
        summary["findings"] += [old for old in noted if not is_among(old, summary["findings"])]
        entry |= summary | {"goals": self.goal_count, "dropped_as_unstable": verified.unstable}
        entry["dropped_as_unsafe"] = verified.unsafe
        entry["notes"] += verified.notes
        reached = session.goals_of_cases()
        for name, cases in verified.rows.items():
            for goal in (goal for case in cases for goal in reached[case]):
                self.tests_of_lines.setdefault(catalog["goals"][goal]["line"], set()).add(name)

        is_rerun = bool(earlier.files)
        earlier.add(self.destination.tests, verified.tests)
        if verified.tests or not is_rerun or self._known.changed:
            earlier.add_findings(verified.findings)
        if options.hypothesis and not self.is_interrupted:
            self.phase = "finding properties"
            stage = PropertyStage(self._bench, self.destination, subject, earlier)
            entry["properties"], broken = stage.run(session.examples())
            entry["findings"] += [f for f in broken if not is_among(f, entry["findings"])]
        if is_rerun and verified.tests:
            earlier.check_merge()
        return coverage | verified.coverage, fates

    def _search_and_verify(
        self, subject: SubjectProcess, session: _native.Session, earlier: Earlier
    ) -> Verified:
        self.session, self.goal_count, self.phase = session, session.goal_count(), "searching"
        if self.is_interrupted:
            session.interrupt()
        session.search()
        self.phase, started = "finishing", time.monotonic()
        # Half the budget and 10 s are promised. Runs bounded by executions must not be cut short.
        allowance = (session.status()[3] or 240) / 2 + 8 if not self.is_interrupted else 5
        session.finish(0.55 * allowance)
        subject.close()
        self.phase = "checking"
        contexts = subject.file_context(), subject.file_context()
        for context, path in zip(contexts, self.destination.paths, strict=False):
            prepare_context(context, earlier.files.get(path))
        return Verifier(
            self._bench,
            session,
            contexts,
            self.destination,
            subject.reply["uses_sets"],
            spare_seconds=0.7 * allowance - (time.monotonic() - started),
        ).run()

    def _sum_up(
        self, mutants: list[dict[str, Any]], fates: list[str], own: Coverage, existing: Coverage
    ) -> None:
        known, entry = self._known, self._entry
        is_scored = known.is_scored and entry["stop_reason"] != "behaviour changed"
        score = known.score(mutants if is_scored else [], fates)
        entry |= own.as_entry() | {"mutants": score}
        self.coverage = own | existing
        if "existing" in entry:
            entry["combined"] = self.coverage.as_entry() | {"mutants": score}
        for reach in (known.ours, known.theirs):
            for line, names in reach.tests_of_lines().items():
                self.tests_of_lines.setdefault(line, set()).update(names)


def _blank_entry(target: Target) -> dict[str, Any]:
    counts = "goals goals_covered executions search_seconds tests kept_tests odd_tests coverage"
    counts += " blocked_executions dropped_as_unsafe dropped_as_unstable"
    lists = "files findings changes differences properties notes mocked blocked misses timeline"
    return {
        "module": target.name,
        "path": os.path.relpath(target.path),
        "stop_reason": "",
        "clock_fired": False,
        "finishing_cut_short": False,
        **Coverage().as_entry(),
        **dict.fromkeys(counts.split(), 0),
        **{key: [] for key in lists.split()},
        "mutants": {"total": 0, "killed": 0, "survivors": []},
    }


def _wants_paths(options: _native.Options) -> bool:
    return bool(options.goal == "paths" or options.tests_per_path > 1)
