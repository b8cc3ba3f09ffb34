#include "engine/finishing/assertions.h"

#include <algorithm>

#include "engine/search/kills.h"

namespace gen_tests {
namespace {

constexpr int most_main_facts = 3;

}  // namespace

void choose_assertions(Case& test, const Trace& again, std::span<const Trace> on_mutants) {
  std::vector<Fact> facts = std::exchange(test.trace.facts, {});
  for (Fact& fact : facts) {
    if (contradicts(again, fact)) fact = fact.without_order().value_or(fact);
  }
  std::erase_if(facts, [&](const Fact& fact) { return contradicts(again, fact); });
  std::vector<bool> is_chosen(facts.size());
  int asserted = 0;
  const auto choose = [&](std::size_t i) {
    asserted += is_chosen[i] ? 0 : 1;
    is_chosen[i] = true;
  };
  for (std::size_t i = 0; i < facts.size(); ++i) {
    if (facts[i].kind == FactKind::Context) choose(i);
  }
  for (const Trace& mutated : on_mutants) {
    if (ends_differently(test.trace, mutated)) continue;
    std::size_t best = facts.size();
    const auto rank = [&](std::size_t i) { return std::pair(!is_chosen[i], facts[i].kind); };
    for (std::size_t i = 0; i < facts.size(); ++i) {
      if (contradicts(mutated, facts[i]) && (best == facts.size() || rank(i) < rank(best)))
        best = i;
    }
    if (best < facts.size()) choose(best);
  }
  for (std::size_t i = 0; i < facts.size(); ++i) {
    if (facts[i].kind == FactKind::Main && asserted < most_main_facts) choose(i);
  }
  for (std::size_t i = 0; i < facts.size(); ++i) {
    if (asserted == 0) choose(i);
    (is_chosen[i] ? test.trace.facts : test.spare_facts).push_back(std::move(facts[i]));
  }
  test.is_dropped =
      asserted == 0 || again.outcome != test.trace.outcome || ends_differently(test.trace, again);
}

void label(const Catalog& catalog, std::vector<Case>& cases) {
  std::map<std::pair<int, std::uint32_t>, int> cases_hitting;
  const auto for_conditions = [&](const Case& test, const auto& visit) {
    for (const Reach& reach : test.trace.reached) {
      if (reach.distance == 0 && reach.statement + 1U == test.test.size() &&
          !catalog.goals[reach.goal].label.empty()) {
        visit(reach.goal, cases_hitting[{test.test.back().callable(), reach.goal}]);
      }
    }
  };
  for (const Case& test : cases) for_conditions(test, [](std::uint32_t, int& count) { ++count; });
  for (Case& test : cases) {
    const int entry = catalog.callable_of(test.test.back()).entry_goal;
    std::vector<std::tuple<int, int>> ranked;
    for_conditions(test, [&](std::uint32_t index, int count) {
      const Goal& goal = catalog.goals[index];
      // An error is explained by the last condition before it, anything else by the rarest.
      int doubt = test.trace.outcome == Outcome::Raised ? 0 : 4 * count;
      doubt += goal.entry == entry ? 0 : 6;
      doubt += goal.kind == GoalKind::Boundary ? 3 : 0;
      if (test.trace.outcome == Outcome::Raised) {
        const int gap = static_cast<int>(test.trace.error_line) - goal.line;
        doubt += gap >= 0 && gap < 8 ? 4 * gap - 40 : 0;
      } else if (goal.label.find("not_") != std::string::npos) {
        ++doubt;
      }
      ranked.emplace_back(doubt, -static_cast<int>(index));
    });
    std::ranges::sort(ranked);
    for (const auto& [doubt, negated] : ranked) {
      const std::string& words = catalog.goals[-negated].label;
      if (std::ranges::count(test.labels, words) == 0) test.labels.push_back(words);
    }
  }
}

}  // namespace gen_tests
