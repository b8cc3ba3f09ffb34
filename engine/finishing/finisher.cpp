#include "engine/finishing/finisher.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <unordered_map>

#include "engine/findings/findings.h"
#include "engine/finishing/alignment.h"
#include "engine/finishing/main_tests.h"
#include "engine/finishing/naturalizer.h"
#include "engine/finishing/plausibility.h"
#include "engine/finishing/selection.h"
#include "engine/finishing/shrinker.h"
#include "engine/finishing/write_up.h"
#include "engine/model/edits.h"
#include "engine/search/archive.h"
#include "engine/search/kills.h"

namespace gen_tests {
namespace {

constexpr std::size_t substitutes_to_try = 10;
constexpr double share_for_findings = 0.15;  // of the time; as much again if the tests leave it
constexpr double share_for_inert_mutants = 0.03;

// When each step must stop, as a share of the time for tests.
constexpr double first_reduction_deadline = 0.25;
constexpr double shrinking_deadline = 0.58;
constexpr double splitting_deadline = 0.63;
constexpr double main_tests_deadline = 0.72;
constexpr double last_reduction_deadline = 0.76;
constexpr double naturalizing_deadline = 1;

// A test that there was no time to shrink is written only if it is simple as it is.
constexpr std::uint32_t most_unshrunk_complexity = 90;

// With more, a test says more about its doubles than about the code.
constexpr int most_doubles = 6;

int count_answered_doubles(const Test& test) {
  int count = 0;
  for (const Value& statement : test) {
    walk(statement, [&](const Value& part) {
      count += part.fit == Fit::Doubled && !part.items.empty() ? 1 : 0;
    });
  }
  return count;
}

// A document reads as one literal, so only a part of its complexity counts.
constexpr std::uint32_t document_discount = 4;

std::uint32_t complexity_of_documents(const Catalog& catalog, const Value& value) {
  if (value.kind == Kind::Call && catalog.callable_of(value).is_rendering) return complexity(value);
  std::uint32_t total = 0;
  for (const Value& item : value.items) total += complexity_of_documents(catalog, item);
  return total;
}

std::uint32_t tangle_of(const Catalog& catalog, const Evaluated& test) {
  std::uint32_t documents = 0;
  for (const Value& statement : test.test) documents += complexity_of_documents(catalog, statement);
  return test.cost() - documents + documents / document_discount;
}

// A test, with its requirements: the goals and the mutants that the suite relies on it for.
struct KeptTest {
  Candidate observed;
  std::vector<int> goals;
  std::vector<int> mutants;
  std::optional<Path> path;
  bool is_main = false;  // it shows the ordinary use of its last callable
  bool is_shrunk = false;
};

class Finisher {
 public:
  Finisher(const Catalog& catalog, Runner& runner, bool keeps_all)
      : catalog_(catalog), runner_(runner), keeps_all_(keeps_all) {}

  Suite run(const Harvest& harvest) {
    assign_requirements(harvest);
    drop_redundant(first_reduction_deadline);
    // The most tangled tests gain the most, so they go first in case time runs out.
    for (auto kept = suite_.rbegin(); kept != suite_.rend(); ++kept) simplify(*kept);
    bool was_cut_short = runner_.is_past(shrinking_deadline);
    for (std::size_t i = 0; i < suite_.size(); ++i) {
      while (split(i)) {
      }
    }
    choose_main_tests(harvest);
    drop_redundant(last_reduction_deadline);
    int left_out = keeps_all_ ? 0 : drop_what_is_not_worth_reading();
    for (KeptTest& kept : suite_) show_hidden_effect(kept);
    for (const auto& [path, tests] : harvest.paths) fill_path(path, tests);
    is_naturalizing_ = true;
    for (KeptTest& kept : suite_) make_natural(kept);
    for (std::size_t i = 0, count = suite_.size(); i < count; ++i) add_plainer_main_test(i);
    align_with_main_tests();
    // Natural values, and the kills that were given up for them, leave some steps idle.
    for (KeptTest& kept : suite_)
      trim(catalog_, kept.observed->test, judge_for(kept, naturalizing_deadline));
    left_out += keeps_all_ ? 0 : drop_noise();
    std::erase_if(suite_, [](const KeptTest& kept) {
      return !kept.is_main && !kept.path && kept.goals.empty() && kept.mutants.empty();
    });
    was_cut_short |= runner_.is_past(naturalizing_deadline);
    std::vector<Case> cases;
    for (const KeptTest& kept : suite_) {
      Case& test = cases.emplace_back(Case{kept.observed->test, kept.observed->trace});
      test.is_odd = kept.observed->grade() == Grade::Odd;
      test.is_main = kept.is_main;
      test.kills = kept.mutants;
    }
    Suite suite = write_up(catalog_, std::move(cases), runner_);
    left_out += keeps_all_ ? 0 : leave_out_empty_promises(catalog_, suite.cases);
    suite.left_out = left_out;
    suite.was_cut_short = was_cut_short;
    return suite;
  }

 private:
  void assign_requirements(const Harvest& harvest) {
    Random unused(0);
    Archive archive(catalog_, unused);
    for (const Candidate& test : harvest.tests) archive.offer(test);
    for (const Candidate& test : harvest.killers) {
      if (test) archive.offer(test);
    }
    std::unordered_map<std::uint64_t, std::size_t> index_of;
    const auto kept_for = [&](const Candidate& candidate) -> KeptTest& {
      const auto [entry, is_new] = index_of.emplace(digest(candidate->test), suite_.size());
      if (is_new) suite_.push_back({runner_.observe(candidate->test)});
      return suite_[entry->second];
    };
    for (const int goal : archive.covered_goals()) {
      if (catalog_.goals[goal].kind == GoalKind::Boundary || catalog_.goals[goal].is_settled)
        continue;
      KeptTest& kept = kept_for(archive.best(goal));
      if (kept.observed->closes(goal)) kept.goals.push_back(goal);
    }
    for (int mutant = 0; mutant < std::ssize(harvest.killers); ++mutant) {
      if (harvest.killers[mutant]) kept_for(harvest.killers[mutant]).mutants.push_back(mutant);
    }
    std::erase_if(suite_, [](const KeptTest& k) { return k.observed->grade() == Grade::Junk; });
  }

  // A private name or an odd type is a last resort: for a goal, but not for one more mutant. So is
  // a double, where the callable can be tested with no double.
  int drop_what_is_not_worth_reading() {
    std::set<std::pair<int, Grade>> tested_for_real;
    for (const KeptTest& kept : suite_) {
      const Evaluated& test = *kept.observed;
      if (count_doubles(test.test) == 0)
        tested_for_real.emplace(test.test.back().callable(), test.grade());
    }
    return static_cast<int>(std::erase_if(suite_, [&](const KeptTest& kept) {
      const Evaluated& test = *kept.observed;
      const int doubles = count_doubles(test.test);
      const bool is_last_resort =
          test.grade() == Grade::Odd ||
          (doubles > 0 && !kept.is_main &&
           tested_for_real.contains({test.test.back().callable(), test.grade()}));
      return (is_last_resort && kept.goals.empty()) ||
             count_answered_doubles(test.test) > most_doubles ||
             (!kept.is_shrunk &&
              tangle_of(catalog_, test) > most_unshrunk_complexity * (1 + 2 * doubles));
    }));
  }

  // The test that kills the most, of those that show something. Else a new one that does.
  void choose_main_tests(const Harvest& harvest) {
    for (const auto& [callable, candidates] : main_test_candidates(catalog_, harvest)) {
      const int entry = catalog_.callables[callable].entry_goal;
      if (catalog_.goals[entry].is_settled) continue;
      const auto merit = [&, index = callable](const KeptTest& kept) {
        const Evaluated& test = *kept.observed;
        const bool is_own = test.test.back().callable() == index && test.grade() == Grade::Returns;
        return std::tuple(is_own, is_own && shows_something(test), -count_doubles(test.test),
                          kept.mutants.size());
      };
      const auto best = std::ranges::max_element(suite_, {}, merit);
      if (best == suite_.end()) return;
      const auto [is_own, is_telling, doubles, kills] = merit(*best);
      if (is_telling || !add_main_test(candidates, entry, !is_own)) best->is_main |= is_own;
    }
  }

  bool add_main_test(const std::vector<Test>& candidates, int entry, bool takes_any) {
    Candidate chosen;
    for (const Test& test : candidates) {
      if (runner_.is_past(main_tests_deadline)) return false;
      const Candidate observed = runner_.observe(test);
      if (observed->grade() != Grade::Returns || !observed->closes(entry)) continue;
      if (shows_something(*observed) || (takes_any && !chosen)) chosen = observed;
      if (shows_something(*observed)) break;
    }
    if (!chosen) return false;
    simplify(suite_.emplace_back(KeptTest{.observed = chosen, .goals = {entry}, .is_main = true}),
             last_reduction_deadline);
    return true;
  }

  // An earlier revision is sought from each statement, but any call that shows it will do.
  int goal_of(int mutant) const {
    const Mutant& described = catalog_.mutants[mutant];
    return described.is_revision ? catalog_.goals[described.goal].entry : described.goal;
  }

  bool is_killed_by(const Evaluated& test, int mutant) {
    return test.trace.hits(goal_of(mutant)) &&
           kills(test.trace, runner_.run({&test.test, mutant, true}));
  }

  template <class Predicate>
  KeptTest* find_substitute(const KeptTest& leaving, int goal, const Predicate& meets) {
    std::size_t tried = 0;
    // Tests of the same callable come first: they are the likeliest to see the same fault.
    for (const bool wants_same : {true, false}) {
      for (KeptTest* other : closing_[goal]) {
        if (other == &leaving || other->observed == nullptr) continue;
        const Evaluated& test = *other->observed;
        const bool is_same =
            test.test.back().callable() == leaving.observed->test.back().callable();
        if (is_same != wants_same || test.grade() > leaving.observed->grade() ||
            count_doubles(test.test) > count_doubles(leaving.observed->test)) {
          continue;
        }
        if (meets(test)) return other;
        if (++tried == substitutes_to_try) return nullptr;
      }
    }
    return nullptr;
  }

  // Hands requirements to other tests that meet them. True if none is left.
  bool hand_over(KeptTest& leaving, double deadline) {
    const Callable& subject = catalog_.callable_of(leaving.observed->test.back());
    std::vector<std::pair<std::vector<int>*, int>> moves;
    for (const int goal : leaving.goals) {
      // Each callable keeps a test of its own, even if others pass through it. A constructor is
      // shown by the use of what it builds.
      KeptTest* substitute = find_substitute(leaving, goal, [&](const Evaluated& test) {
        return goal != subject.entry_goal || catalog_.is_constructor(subject) ||
               &catalog_.callable_of(test.test.back()) == &subject;
      });
      if (substitute == nullptr) return false;
      moves.emplace_back(&substitute->goals, goal);
    }
    for (const int mutant : leaving.mutants) {
      if (runner_.is_past(deadline)) return false;
      KeptTest* substitute = find_substitute(leaving, goal_of(mutant), [&](const Evaluated& test) {
        return is_killed_by(test, mutant);
      });
      if (substitute == nullptr) return false;
      moves.emplace_back(&substitute->mutants, mutant);
    }
    for (const auto& [requirements, requirement] : moves) requirements->push_back(requirement);
    return true;
  }

  void drop_redundant(double deadline) {
    std::ranges::stable_sort(suite_, [](const KeptTest& a, const KeptTest& b) {
      return is_better(*a.observed, *b.observed);
    });
    closing_.assign(catalog_.goals.size(), {});
    for (KeptTest& kept : suite_) {
      for (const Reach& reach : kept.observed->trace.reached) {
        if (kept.observed->closes(reach)) closing_[reach.goal].push_back(&kept);
      }
    }
    for (auto kept = suite_.rbegin(); kept != suite_.rend(); ++kept) {
      if (!kept->is_main && hand_over(*kept, deadline)) kept->observed = nullptr;
    }
    std::erase_if(suite_, [](const KeptTest& kept) { return kept.observed == nullptr; });
  }

  bool meets_requirements(KeptTest& kept, const Test& test, Trace trace) {
    const Evaluated quick(test, std::move(trace));
    const auto closes = [&](int goal) { return quick.closes(goal); };
    const auto reaches = [&](int mutant) { return closes(goal_of(mutant)); };
    if (quick.test.size() < test.size() || quick.grade() > kept.observed->grade() ||
        !std::ranges::all_of(kept.goals, closes) || !std::ranges::all_of(kept.mutants, reaches)) {
      return false;
    }
    if (kept.is_main && test.back().callable() != kept.observed->test.back().callable())
      return false;
    if (kept.path && (!takes(catalog_, quick, *kept.path) || is_kept(test))) return false;
    const Candidate observed = runner_.observe(test);
    if (observed->grade() != quick.grade()) return false;
    if (shows_something(*kept.observed) && !shows_something(*observed) &&
        (kept.is_main || is_naturalizing_))
      return false;
    for (int& mutant : kept.mutants) {
      if (is_killed_by(*observed, mutant)) continue;
      std::swap(mutant, kept.mutants.front());  // it will likely reject the next version too
      return false;
    }
    kept.observed = observed;
    return true;
  }

  Judge judge_for(KeptTest& kept, double deadline) {
    return [this, &kept, deadline](const std::vector<Test>& versions) {
      if (runner_.is_past(deadline)) return versions.size();
      std::vector<Trace> traces = runner_.run_all(versions);
      for (std::size_t i = 0; i < versions.size() && !runner_.is_past(deadline); ++i) {
        if (meets_requirements(kept, versions[i], std::move(traces[i]))) return i;
      }
      return versions.size();
    };
  }

  void simplify(KeptTest& kept, double deadline = shrinking_deadline) {
    if (runner_.is_past(deadline)) return;
    shrink(catalog_, kept.observed->test, judge_for(kept, deadline));
    // One that was interrupted may be as tangled as before, which only a goal is worth.
    kept.is_shrunk = !runner_.is_past(deadline) || !kept.goals.empty();
  }

  void show_hidden_effect(KeptTest& kept) {
    const auto is_weak = [](const Fact& fact) { return fact.kind == FactKind::Weak; };
    if (kept.observed->trace.outcome != Outcome::Returned ||
        !std::ranges::all_of(kept.observed->trace.facts, is_weak))
      return;
    kept.is_main = false;
    for (const Test& test : with_queries(catalog_, kept.observed->test)) {
      if (runner_.is_past(naturalizing_deadline)) return;
      const Candidate observed = runner_.observe(test);
      const bool has_answer =
          std::ranges::count(observed->trace.facts, FactKind::Main, &Fact::kind) > 0;
      if (has_answer && meets_requirements(kept, test, observed->trace)) return;
    }
  }

  void make_natural(KeptTest& kept) {
    if (runner_.is_past(naturalizing_deadline)) return;
    const Judge judge = judge_for(kept, naturalizing_deadline);
    if (kept.is_main) fill_lists(catalog_, kept.observed->test, judge);
    // A plausible value is worth more than a mutant that only an implausible one kills.
    const Judge lenient = [&](const std::vector<Test>& versions) {
      std::vector<int> mutants = std::exchange(kept.mutants, {});
      const std::size_t accepted = judge(versions);
      if (accepted < versions.size())
        std::erase_if(mutants, [&](int mutant) { return !is_killed_by(*kept.observed, mutant); });
      kept.mutants = std::move(mutants);
      return accepted;
    };
    naturalize(catalog_, kept.observed->test, judge, keeps_all_ ? judge : lenient);
  }

  // A main test may owe an odd text to the mutants that it kills. It then stays as an edge case.
  void add_plainer_main_test(std::size_t index) {
    const Candidate odd = suite_[index].observed;
    if (!suite_[index].is_main || !shows_something(*odd) || !has_made_up_text(catalog_, odd->test))
      return;
    const int entry = catalog_.callable_of(odd->test.back()).entry_goal;
    KeptTest plain{.observed = odd, .goals = {entry}, .is_main = true};
    make_natural(plain);
    if (has_made_up_text(catalog_, plain.observed->test) || is_kept(plain.observed->test)) return;
    suite_[index].is_main = false;
    std::erase(suite_[index].goals, entry);
    suite_.push_back(std::move(plain));
  }

  // Noise is worth reading for a goal, but not for one more mutant.
  int drop_noise() {
    return static_cast<int>(std::erase_if(suite_, [&](const KeptTest& kept) {
      return !kept.is_main && !kept.path && kept.goals.empty() &&
             has_noise(catalog_, kept.observed->test);
    }));
  }

  // A constructor has no main test, so its simplest one serves.
  void align_with_main_tests() {
    std::map<int, const KeptTest*> models;
    for (const KeptTest& kept : suite_) {
      if (kept.observed->grade() != Grade::Returns) continue;
      const KeptTest*& model = models[kept.observed->test.back().callable()];
      if (model == nullptr || kept.is_main) model = &kept;
    }
    for (KeptTest& kept : suite_) {
      const KeptTest* model = models[kept.observed->test.back().callable()];
      if (model != nullptr && model != &kept)
        align(kept.observed->test, model->observed->test, judge_for(kept, naturalizing_deadline));
    }
  }

  // The test without one of its statements, and the test as far as that statement.
  using Parts = std::array<KeptTest, 2>;

  // Nothing if the statement is a set-up, or if later ones need its result.
  std::optional<Parts> parts_at(const Test& test, std::size_t position) {
    if (catalog_.callable_of(test[position]).role == Role::Setup) return std::nullopt;
    Test rest = test;
    remove_statement(rest, position);
    if (rest.size() + 1 != test.size()) return std::nullopt;
    const Test prefix(test.begin(), test.begin() + static_cast<std::ptrdiff_t>(position) + 1);
    return Parts{KeptTest{runner_.observe(rest)}, KeptTest{runner_.observe(prefix)}};
  }

  // Gives each requirement of `whole` to the first part that meets it. False if one is left over.
  bool divide_requirements(const KeptTest& whole, Parts& parts) {
    const auto first_part_that = [&](const auto& meets) {
      return std::ranges::find_if(parts, [&](const KeptTest& part) {
        return part.observed->grade() <= whole.observed->grade() && meets(*part.observed);
      });
    };
    for (const int goal : whole.goals) {
      const auto part = first_part_that([&](const Evaluated& test) { return test.closes(goal); });
      if (part == parts.end()) return false;
      part->goals.push_back(goal);
    }
    for (const int mutant : whole.mutants) {
      const auto part =
          first_part_that([&](const Evaluated& test) { return is_killed_by(test, mutant); });
      if (part == parts.end()) return false;
      part->mutants.push_back(mutant);
    }
    return true;
  }

  // A test may have come to serve two purposes, one in an earlier call that nothing checks. That
  // call then gets a test of its own.
  bool split(std::size_t index) {
    const KeptTest whole = suite_[index];
    const Test& test = whole.observed->test;
    for (std::size_t at = test.size() - 1; at-- > 0 && !runner_.is_past(splitting_deadline);) {
      std::optional<Parts> parts = parts_at(test, at);
      if (!parts || !divide_requirements(whole, *parts)) continue;
      auto& [rest, prefix] = *parts;
      simplify(rest, splitting_deadline);
      simplify(prefix, splitting_deadline);
      suite_[index] = std::move(rest);
      suite_.push_back(std::move(prefix));
      return true;
    }
    return false;
  }

  bool is_kept(const Test& test) const {
    const std::uint64_t wanted = digest(test);
    return std::ranges::any_of(
        suite_, [&](const KeptTest& k) { return digest(k.observed->test) == wanted; });
  }

  void fill_path(const Path& path, const PathTests& found) {
    auto count = std::ranges::count_if(
        suite_, [&](const KeptTest& kept) { return takes(catalog_, *kept.observed, path); });
    for (const Candidate& test : found.tests) {
      if (count >= found.quota || runner_.is_past(1) || is_kept(test->test)) continue;
      KeptTest kept{.observed = runner_.observe(test->test), .path = path};
      if (!takes(catalog_, *kept.observed, path)) continue;
      simplify(kept, naturalizing_deadline);
      suite_.push_back(std::move(kept));
      ++count;
    }
  }

  const Catalog& catalog_;
  Runner& runner_;
  bool keeps_all_;
  bool is_naturalizing_ = false;
  std::vector<KeptTest> suite_;                  // best first
  std::vector<std::vector<KeptTest*>> closing_;  // by goal, while redundant tests are dropped
};

std::vector<int> find_never_infected(const Catalog& catalog, const Harvest& harvest,
                                     const std::vector<Case>& cases, Runner& runner) {
  std::vector<int> inert;
  const auto count = static_cast<int>(catalog.mutants.size());
  for (int mutant = 0; mutant < count && !runner.is_past(1); ++mutant) {
    if (harvest.killers[mutant] || !catalog.mutants[mutant].has_watch ||
        catalog.mutants[mutant].is_settled)
      continue;
    const auto infects = [&](const Case& test) {
      return test.trace.hits(catalog.mutants[mutant].goal) &&
             runner.run({&test.test, mutant + count}).outcome == Outcome::Forbidden;
    };
    if (std::ranges::none_of(cases, infects)) inert.push_back(mutant);
  }
  return inert;
}

}  // namespace

Suite finish(const Catalog& catalog, const Harvest& harvest, Executor& executor, double seconds,
             bool keeps_all) {
  executor.want(std::vector<std::uint8_t>(catalog.goals.size()));
  Runner for_tests(executor, (1 - share_for_findings) * seconds);
  Suite suite = Finisher(catalog, for_tests, keeps_all).run(harvest);
  const double own_share = share_for_findings * seconds;
  Runner for_findings(executor, own_share + std::min(own_share, for_tests.seconds_left()));
  for (Finding& finding : find_faults(catalog, suite.cases, harvest, for_findings))
    (finding.is_likely ? suite.findings : suite.possible_findings).push_back(std::move(finding));
  Runner for_mutants(executor, share_for_inert_mutants * seconds + for_findings.seconds_left());
  suite.inert_mutants = find_never_infected(catalog, harvest, suite.cases, for_mutants);
  return suite;
}

}  // namespace gen_tests
