#include "engine/search/kills.h"

#include <algorithm>
#include <cctype>
#include <string_view>

namespace gen_tests {
namespace {

// `2` and `2.0` pass the same assertions, so both are reduced to one spelling.
std::string value_of(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const bool is_point_zero =
        text.starts_with(".0") && (text.size() == 2 || std::isdigit(text[2]) == 0);
    if (is_point_zero) {
      text.remove_prefix(2);
      continue;
    }
    if (text[0] != '(' && text[0] != ')') plain += text[0];
    text.remove_prefix(1);
  }
  return plain;
}

}  // namespace

bool contradicts(const Trace& other, const Fact& fact) {
  if (fact.kind == FactKind::Effect) return false;
  return std::ranges::none_of(other.facts, [&](const Fact& seen) {
    if (seen.subject != fact.subject) return false;
    const bool has_numbers_only = fact.text.find('"') == std::string::npos;
    return seen.text == fact.text ||
           (has_numbers_only && value_of(seen.text) == value_of(fact.text));
  });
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
