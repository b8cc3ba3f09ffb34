#include "engine/finishing/redundancy.h"

#include <algorithm>

#include "engine/finishing/main_tests.h"

namespace gen_tests {
namespace {

constexpr std::size_t substitutes_to_try = 10;

}  // namespace

void Redundancy::index_by_goal() {
  closing_.assign(catalog_.goals.size(), {});
  for (KeptTest& kept : suite_) {
    for (const Reach& reach : kept.observed->trace.reached) {
      if (kept.observed->closes(reach)) closing_[reach.goal].push_back(&kept);
    }
  }
}

KeptTest* Redundancy::find_substitute(const KeptTest& leaving, int goal,
                                      const std::function<bool(const Evaluated&)>& meets) {
  std::size_t tried = 0;
  // Tests of the same callable come first: they are the likeliest to see the same fault.
  for (const bool wants_same : {true, false}) {
    for (KeptTest* other : closing_[goal]) {
      if (other == &leaving || other->observed == nullptr) continue;
      const Evaluated& test = *other->observed;
      const bool is_same = test.test.back().callable() == leaving.observed->test.back().callable();
      if (is_same != wants_same || test.grade() > leaving.observed->grade() ||
          count_doubles(test.test) > count_doubles(leaving.observed->test) ||
          (leaving.is_authored && !other->is_authored)) {
        continue;
      }
      if (meets(test)) return other;
      if (++tried == substitutes_to_try) return nullptr;
    }
  }
  return nullptr;
}

// Hands requirements to other tests that meet them. True if none is left.
bool Redundancy::hand_over(KeptTest& leaving, double deadline) {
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
    KeptTest* substitute =
        find_substitute(leaving, referee_.goal_of(mutant),
                        [&](const Evaluated& test) { return referee_.is_killed_by(test, mutant); });
    if (substitute == nullptr) return false;
    moves.emplace_back(&substitute->mutants, mutant);
  }
  for (const auto& [requirements, requirement] : moves) requirements->push_back(requirement);
  return true;
}

void Redundancy::drop_redundant(double deadline) {
  std::ranges::stable_sort(suite_, [](const KeptTest& a, const KeptTest& b) {
    return a.is_authored != b.is_authored ? a.is_authored : is_better(*a.observed, *b.observed);
  });
  index_by_goal();
  for (auto kept = suite_.rbegin(); kept != suite_.rend(); ++kept) {
    if (!kept->is_main && hand_over(*kept, deadline)) kept->observed = nullptr;
  }
  std::erase_if(suite_, [](const KeptTest& kept) { return kept.observed == nullptr; });
}

void Redundancy::share_goals_of_silent_tests() {
  index_by_goal();
  const auto speaks = [](const KeptTest* kept) { return !is_silent(kept->observed->trace); };
  for (const KeptTest& silent : suite_) {
    if (speaks(&silent)) continue;
    for (const int goal : silent.goals) {
      const auto heir = std::ranges::find_if(closing_[goal], speaks);
      if (heir != closing_[goal].end()) (*heir)->goals.push_back(goal);
    }
  }
}

void Redundancy::rehome(const std::vector<int>& mutants, double deadline) {
  index_by_goal();
  for (const int mutant : mutants) {
    const std::vector<KeptTest*>& reaching = closing_[referee_.goal_of(mutant)];
    for (std::size_t i = 0; i < std::min(reaching.size(), substitutes_to_try); ++i) {
      if (runner_.is_past(deadline)) return;
      if (!referee_.is_killed_by(*reaching[i]->observed, mutant)) continue;
      reaching[i]->mutants.push_back(mutant);
      break;
    }
  }
}

}  // namespace gen_tests
