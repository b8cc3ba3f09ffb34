#include "engine/finishing/suite.h"

#include <algorithm>

namespace gen_tests {
namespace {

void weaken(Case& test, const std::string& subject) {
  std::vector<Fact>& facts = test.trace.facts;
  std::erase_if(test.spare_facts, [&](const Fact& spare) { return spare.subject == subject; });
  const auto fact = std::ranges::find(facts, subject, &Fact::subject);
  if (fact == facts.end()) return;
  test.kills.clear();
  if (!fact->fallback.empty()) {
    fact->text = std::exchange(fact->fallback, {});
    return;
  }
  facts.erase(fact);
  if (std::ranges::any_of(facts, [](const Fact& f) { return f.kind != FactKind::Effect; })) return;
  test.is_dropped |= test.spare_facts.empty();
  if (test.is_dropped) return;
  facts.push_back(test.spare_facts.front());
  test.spare_facts.erase(test.spare_facts.begin());
}

}  // namespace

void Suite::reject(std::size_t index, int fact) {
  Case& failed = cases[index];
  if (fact == no_index || fact >= std::ssize(failed.trace.facts)) {
    failed.is_dropped = true;
    return;
  }
  const Fact unstable = failed.trace.facts[fact];
  // A whole result may be unstable for one input only. A field or an order seldom is.
  const bool is_general =
      unstable.subject.find('.') != std::string::npos || unstable.fallback.starts_with("sorted(");
  for (Case& other : cases) {
    const auto same = std::ranges::find(other.trace.facts, unstable.subject, &Fact::subject);
    const bool is_alike = is_general && same != other.trace.facts.end() &&
                          other.test.back().callable() == failed.test.back().callable() &&
                          same->fallback.empty() == unstable.fallback.empty();
    if (&other == &failed || is_alike) weaken(other, unstable.subject);
  }
}

}  // namespace gen_tests
