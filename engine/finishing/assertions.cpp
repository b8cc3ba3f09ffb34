#include "engine/finishing/assertions.h"

#include <algorithm>
#include <set>

#include "engine/naming/words.h"
#include "engine/search/kills.h"

namespace gen_tests {
namespace {

constexpr int most_main_facts = 2;

// Beside `str(result)` or `list(cache)`, a field of the same object is clutter.
bool is_view_of_owner(const Code& view, const Code& field) {
  return field.kind() == Syntax::Attribute && view.kind() == Syntax::Call &&
         view.parts().size() == 2 && view[1] == field[0];
}

// The words of the texts that the last call is given, as arguments or through a set-up.
std::set<std::string> given_words(const Catalog& catalog, const Test& test) {
  std::set<std::string> words;
  const auto add = [&](const Value& part) {
    if (part.kind != Kind::Str || part.pinned) return;
    for (std::string& word : words_of(part.text)) words.insert(std::move(word));
  };
  const std::vector<Value>& arguments = test.back().items;
  for (std::size_t i = catalog.callable_of(test.back()).has_receiver ? 1 : 0; i < arguments.size();
       ++i)
    walk(arguments[i], add);
  for (const Value& statement : test) {
    if (catalog.callable_of(statement).role == Role::Setup) walk(statement, add);
  }
  return words;
}

// The payload: a part of the result in which the input reappears. That a constructor keeps an
// argument as it is shows no work.
std::size_t find_payload(const Catalog& catalog, const Test& test, const std::vector<Fact>& facts,
                         const std::vector<bool>& is_chosen) {
  const std::set<std::string> words = given_words(catalog, test);
  const auto is_given = [&](const Code& part) {
    const auto is_it = [&](const Value& argument) { return argument.text == part.text(); };
    if (part.kind() != Syntax::Str || (catalog.is_constructor(catalog.callable_of(test.back())) &&
                                       std::ranges::any_of(test.back().items, is_it)))
      return false;
    return std::ranges::any_of(words_of(part.text()),
                               [&](auto& word) { return words.contains(word); });
  };
  std::size_t first = facts.size();
  for (std::size_t i = 0; i < facts.size(); ++i) {
    if (facts[i].kind != FactKind::Main || !facts[i].expected.contains(is_given)) continue;
    if (is_chosen[i]) return i;
    first = std::min(first, i);
  }
  return first;
}

}  // namespace

void choose_assertions(const Catalog& catalog, Case& test, const Trace& again,
                       std::span<const Trace> on_mutants) {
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
  // What was sent outside is no substitute for what came back.
  const auto is_result = [](const Fact& fact) {
    return fact.subject.kind() == Syntax::Result && fact.kind <= FactKind::Extra;
  };
  const auto is_sent = [](const Fact& fact) {
    return fact.kind == FactKind::Context && fact.relation != Relation::Within;
  };
  if (const auto result = std::ranges::find_if(facts, is_result);
      result != facts.end() && std::ranges::any_of(facts, is_sent)) {
    choose(result - facts.begin());
  }
  // A view of the whole, such as `str(result)`, comes first and holds the payload already.
  if (const std::size_t payload = find_payload(catalog, test.test, facts, is_chosen);
      payload < facts.size() && test.trace.outcome == Outcome::Returned) {
    choose(payload);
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
    bool is_shown = false;
    for (std::size_t k = 0; k < facts.size(); ++k)
      is_shown |= is_chosen[k] && is_view_of_owner(facts[k].subject, facts[i].subject);
    if (facts[i].kind == FactKind::Main && asserted < most_main_facts && !is_shown) choose(i);
  }
  if (asserted == 0 && !facts.empty())
    choose(std::ranges::min_element(facts, {}, &Fact::kind) - facts.begin());
  for (std::size_t i = 0; i < facts.size(); ++i) {
    (is_chosen[i] ? test.trace.facts : test.spare_facts).push_back(std::move(facts[i]));
  }
  test.is_dropped =
      asserted == 0 || again.outcome != test.trace.outcome || ends_differently(test.trace, again);
}

}  // namespace gen_tests
