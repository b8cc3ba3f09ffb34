#include "engine/finishing/finisher.h"

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>

#include "engine/finishing/findings.h"
#include "engine/finishing/shrinker.h"
#include "engine/finishing/write_up.h"
#include "engine/model/edits.h"
#include "engine/search/archive.h"
#include "engine/search/kills.h"

namespace gen_tests {
namespace {

constexpr std::size_t heirs_to_try = 10;

// A test, with the goals and the mutants that the suite relies on it for.
struct Keeper {
  Candidate observed;
  std::vector<int> goals;
  std::vector<int> mutants;
  std::optional<Path> path;
};

class Finisher {
 public:
  Finisher(const Catalog& catalog, Runner& runner) : catalog_(catalog), runner_(runner) {}

  Suite run(const Harvest& harvest) {
    assign_duties(harvest);
    drop_redundant(0.3);
    // The most tangled tests gain the most, so they go first in case time runs out.
    for (auto keeper = keepers_.rbegin(); keeper != keepers_.rend(); ++keeper) simplify(*keeper);
    const bool was_cut_short = runner_.is_past(0.75);
    for (std::size_t i = 0; i < keepers_.size(); ++i) {
      while (split(i)) {
      }
    }
    drop_redundant(0.9);
    for (const auto& [path, tests] : harvest.paths) fill_path(path, tests);
    std::vector<Case> cases;
    for (const Keeper& keeper : keepers_) {
      Case& test = cases.emplace_back(Case{keeper.observed->test, keeper.observed->trace});
      test.is_odd = keeper.observed->grade() == Grade::Odd;
      test.kills = keeper.mutants;
    }
    Suite suite = write_up(catalog_, std::move(cases), runner_);
    suite.was_cut_short = was_cut_short;
    return suite;
  }

 private:
  void assign_duties(const Harvest& harvest) {
    Random unused(0);
    Archive archive(catalog_, unused);
    for (const Candidate& test : harvest.tests) archive.offer(test);
    for (const Candidate& test : harvest.killers) {
      if (test) archive.offer(test);
    }
    std::unordered_map<std::uint64_t, std::size_t> index_of;
    const auto keeper_of = [&](const Candidate& candidate) -> Keeper& {
      const auto [entry, is_new] = index_of.emplace(digest(candidate->test), keepers_.size());
      if (is_new) keepers_.push_back({runner_.observe(candidate->test)});
      return keepers_[entry->second];
    };
    for (const int goal : archive.covered_goals()) {
      if (catalog_.goals[goal].kind == GoalKind::Boundary || catalog_.goals[goal].is_settled)
        continue;
      Keeper& keeper = keeper_of(archive.best(goal));
      if (keeper.observed->closes(goal)) keeper.goals.push_back(goal);
    }
    for (int mutant = 0; mutant < std::ssize(harvest.killers); ++mutant) {
      if (harvest.killers[mutant]) keeper_of(harvest.killers[mutant]).mutants.push_back(mutant);
    }
    std::erase_if(keepers_, [](const Keeper& k) { return k.observed->grade() == Grade::Junk; });
  }

  // An earlier revision is hunted from each statement, but any call that shows it will do.
  int goal_of(int mutant) const {
    const Mutant& described = catalog_.mutants[mutant];
    return described.is_revision ? catalog_.goals[described.goal].entry : described.goal;
  }

  bool is_killed_by(const Evaluated& test, int mutant) {
    return test.trace.hits(goal_of(mutant)) &&
           kills(test.trace, runner_.run({&test.test, mutant, true}));
  }

  template <class CanDo>
  Keeper* find_heir(const Keeper& leaving, int goal, const CanDo& can_do) {
    std::size_t tried = 0;
    // Tests of the same callable come first: they are the likeliest to see the same fault.
    for (const bool wants_same : {true, false}) {
      for (Keeper* other : closing_[goal]) {
        if (other == &leaving || other->observed == nullptr) continue;
        const Evaluated& test = *other->observed;
        const bool is_same =
            test.test.back().callable() == leaving.observed->test.back().callable();
        if (is_same != wants_same || test.grade() > leaving.observed->grade()) continue;
        if (can_do(test)) return other;
        if (++tried == heirs_to_try) return nullptr;
      }
    }
    return nullptr;
  }

  // Hands duties to other tests that can do them. True if none is left.
  bool hand_over(Keeper& leaving, double time_share) {
    const Callable& subject = catalog_.callable_of(leaving.observed->test.back());
    std::vector<std::pair<std::vector<int>*, int>> moves;
    for (const int goal : leaving.goals) {
      // Each callable keeps a test of its own, even if others pass through it.
      Keeper* heir = find_heir(leaving, goal, [&](const Evaluated& test) {
        return goal != subject.entry_goal || &catalog_.callable_of(test.test.back()) == &subject;
      });
      if (heir == nullptr) return false;
      moves.emplace_back(&heir->goals, goal);
    }
    for (const int mutant : leaving.mutants) {
      if (runner_.is_past(time_share)) return false;
      Keeper* heir = find_heir(leaving, goal_of(mutant),
                               [&](const Evaluated& test) { return is_killed_by(test, mutant); });
      if (heir == nullptr) return false;
      moves.emplace_back(&heir->mutants, mutant);
    }
    for (const auto& [duties, duty] : moves) duties->push_back(duty);
    return true;
  }

  void drop_redundant(double time_share) {
    std::ranges::stable_sort(keepers_, [](const Keeper& a, const Keeper& b) {
      return is_better(*a.observed, *b.observed);
    });
    closing_.assign(catalog_.goals.size(), {});
    for (Keeper& keeper : keepers_) {
      for (const Reach& reach : keeper.observed->trace.reached) {
        if (keeper.observed->closes(reach)) closing_[reach.goal].push_back(&keeper);
      }
    }
    for (auto keeper = keepers_.rbegin(); keeper != keepers_.rend(); ++keeper) {
      if (hand_over(*keeper, time_share)) keeper->observed = nullptr;
    }
    std::erase_if(keepers_, [](const Keeper& keeper) { return keeper.observed == nullptr; });
  }

  bool does_duties(Keeper& keeper, const Test& test, Trace trace) {
    const Evaluated quick(test, std::move(trace));
    const auto closes = [&](int goal) { return quick.closes(goal); };
    const auto reaches = [&](int mutant) { return closes(goal_of(mutant)); };
    if (quick.test.size() < test.size() || quick.grade() > keeper.observed->grade() ||
        !std::ranges::all_of(keeper.goals, closes) ||
        !std::ranges::all_of(keeper.mutants, reaches)) {
      return false;
    }
    if (keeper.path && (!takes(catalog_, quick, *keeper.path) || is_kept(test))) return false;
    const Candidate observed = runner_.observe(test);
    if (observed->grade() != quick.grade()) return false;
    for (int& mutant : keeper.mutants) {
      if (is_killed_by(*observed, mutant)) continue;
      std::swap(mutant, keeper.mutants.front());  // it will likely reject the next version too
      return false;
    }
    keeper.observed = observed;
    return true;
  }

  void simplify(Keeper& keeper) {
    if (runner_.is_past(0.75)) return;
    shrink(catalog_, keeper.observed->test, [&](const std::vector<Test>& versions) {
      if (runner_.is_past(0.75)) return versions.size();
      std::vector<Trace> traces = runner_.run_all(versions);
      for (std::size_t i = 0; i < versions.size() && !runner_.is_past(0.75); ++i) {
        if (does_duties(keeper, versions[i], std::move(traces[i]))) return i;
      }
      return versions.size();
    });
  }

  // A test may have come to serve two purposes, one in an earlier call that nothing checks. That
  // call then gets a test of its own.
  bool split(std::size_t index) {
    const Keeper whole = keepers_[index];
    const Test& test = whole.observed->test;
    for (std::size_t at = test.size() - 1; at-- > 0 && !runner_.is_past(0.85);) {
      Test rest = test;
      remove_statement(rest, at);
      if (rest.size() + 1 != test.size() || catalog_.callable_of(test[at]).role == Role::Setup)
        continue;
      std::array parts{Keeper{runner_.observe(rest)},
                       Keeper{runner_.observe(
                           {test.begin(), test.begin() + static_cast<std::ptrdiff_t>(at) + 1})}};
      const auto share = [&](std::vector<int> Keeper::* duties, const auto& can_do) {
        return std::ranges::all_of(whole.*duties, [&](int duty) {
          const auto part = std::ranges::find_if(parts, [&](const Keeper& keeper) {
            return keeper.observed->grade() <= whole.observed->grade() &&
                   can_do(*keeper.observed, duty);
          });
          if (part != parts.end()) ((*part).*duties).push_back(duty);
          return part != parts.end();
        });
      };
      if (!share(&Keeper::goals,
                 [](const Evaluated& part, int goal) { return part.closes(goal); }) ||
          !share(&Keeper::mutants,
                 [&](const Evaluated& part, int mutant) { return is_killed_by(part, mutant); })) {
        continue;
      }
      for (Keeper& part : parts) simplify(part);
      keepers_[index] = std::move(parts[0]);
      keepers_.push_back(std::move(parts[1]));
      return true;
    }
    return false;
  }

  bool is_kept(const Test& test) const {
    const std::uint64_t wanted = digest(test);
    return std::ranges::any_of(keepers_,
                               [&](const Keeper& k) { return digest(k.observed->test) == wanted; });
  }

  void fill_path(const Path& path, const PathTests& found) {
    auto count = std::ranges::count_if(
        keepers_, [&](const Keeper& keeper) { return takes(catalog_, *keeper.observed, path); });
    for (const Candidate& test : found.tests) {
      if (count >= found.quota || runner_.is_past(1) || is_kept(test->test)) continue;
      Keeper keeper{.observed = runner_.observe(test->test), .path = path};
      if (!takes(catalog_, *keeper.observed, path)) continue;
      simplify(keeper);
      keepers_.push_back(std::move(keeper));
      ++count;
    }
  }

  const Catalog& catalog_;
  Runner& runner_;
  std::vector<Keeper> keepers_;                // best first
  std::vector<std::vector<Keeper*>> closing_;  // by goal, while redundant tests are dropped
};

std::vector<int> find_inert(const Catalog& catalog, const Harvest& harvest,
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

Suite finish(const Catalog& catalog, const Harvest& harvest, Executor& executor, double seconds) {
  executor.want(std::vector<std::uint8_t>(catalog.goals.size()));
  Runner for_tests(executor, 0.75 * seconds);
  Suite suite = Finisher(catalog, for_tests).run(harvest);
  Runner for_findings(executor, 0.25 * seconds);
  suite.findings = distil_findings(catalog, harvest.failures, for_findings);
  suite.inert_mutants = find_inert(catalog, harvest, suite.cases, for_findings);
  return suite;
}

}  // namespace gen_tests
