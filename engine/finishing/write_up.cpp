#include "engine/finishing/write_up.h"

#include <algorithm>

#include "engine/finishing/assertions.h"
#include "engine/finishing/selection.h"
#include "engine/search/kills.h"
#include "engine/writing/printer.h"

namespace gen_tests {
namespace {

void note_difference(const Case& test, const Trace& before, std::vector<Difference>& differences) {
  const auto ending = [](const Trace& trace) {
    if (trace.outcome == Outcome::Returned) return std::string("returns");
    return trace.error ? "raises " + print(trace.error) : std::string("hangs or crashes");
  };
  Difference difference{test, ending(before), ending(test.trace)};
  for (const Fact& fact : test.trace.facts) {
    if (!contradicts(before, fact)) continue;
    const auto old = std::ranges::find(before.facts, fact.subject, &Fact::subject);
    if (old != before.facts.end()) difference.before = print(old->claim());
    if (test.trace.outcome == Outcome::Returned || old != before.facts.end())
      difference.after = print(fact.claim());
    break;
  }
  if (before.outcome == Outcome::Returned && difference.before == "returns" &&
      !before.facts.empty()) {
    difference.before = print(before.facts[0].claim());
  }
  if (kills(test.trace, before)) differences.push_back(std::move(difference));
}

}  // namespace

Suite write_up(const Catalog& catalog, std::vector<Case> cases, Runner& runner) {
  std::vector<Difference> differences;
  std::vector<std::vector<Trace>> on_mutants(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    for (const int mutant : cases[i].kills) {
      if (!runner.is_past(1.2)) on_mutants[i].push_back(runner.run({&cases[i].test, mutant, true}));
    }
    // A test that was kept for something else may show the earlier version's behaviour too.
    if (!catalog.mutants.empty() && catalog.mutants.back().is_revision) {
      const auto revision = static_cast<int>(catalog.mutants.size() - 1);
      note_difference(cases[i], runner.run({&cases[i].test, revision, true}), differences);
    }
  }
  // Another process has another pid and other addresses, which exposes facts about those.
  runner.refresh();
  for (std::size_t i = 0; i < cases.size(); ++i) {
    choose_assertions(cases[i], runner.observe(cases[i].test)->trace, on_mutants[i]);
  }
  std::erase_if(cases, [](const Case& test) { return test.is_dropped; });
  put_in_order(catalog, cases);
  return {.cases = std::move(cases), .differences = std::move(differences)};
}

}  // namespace gen_tests
