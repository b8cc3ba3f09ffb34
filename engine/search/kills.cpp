#include "engine/search/kills.h"

#include <algorithm>

namespace gen_tests {

bool contradicts(const Trace& other, const Fact& fact) {
  return std::ranges::none_of(other.facts,
                              [&](const Fact& seen) { return fact.follows_from(seen); });
}

bool ends_differently(const Trace& original, const Trace& mutated) {
  return mutated.outcome != Outcome::Forbidden &&
         (mutated.completed != original.completed || mutated.error != original.error);
}

bool kills(const Trace& original, const Trace& mutated) {
  if (ends_differently(original, mutated)) return true;
  return mutated.outcome == original.outcome &&
         std::ranges::any_of(original.facts,
                             [&](const Fact& f) { return contradicts(mutated, f); });
}

}  // namespace gen_tests
