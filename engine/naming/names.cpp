#include "engine/naming/names.h"

#include <algorithm>

#include "engine/naming/outcomes.h"
#include "engine/naming/phrases.h"
#include "engine/naming/words.h"

namespace gen_tests {
namespace {

constexpr std::size_t longest_name = 80;

struct Description {
  std::string subject;
  std::string outcome;
  std::vector<Circumstance> circumstances;
  bool raises = false;

  bool has(const std::string& phrase) const {
    return std::ranges::count(circumstances, phrase, &Circumstance::phrase) > 0;
  }
};

Description describe(const Catalog& catalog, const Rows& rows) {
  const auto of_case = [&](const Case& test) {
    std::vector<Circumstance> found = circumstances(catalog, test.test);
    for (std::string& phrase : effect_phrases(test)) found.push_back({std::move(phrase)});
    return Description{"test_" + subject_words(catalog, test), outcome_phrase(catalog, test),
                       std::move(found), test.trace.outcome == Outcome::Raised};
  };
  Description shared = of_case(*rows[0]);
  for (const Case* row : rows) {
    const Description own = of_case(*row);
    if (own.outcome != shared.outcome) shared.outcome.clear();
    std::erase_if(shared.circumstances,
                  [&](const Circumstance& found) { return !own.has(found.phrase); });
  }
  return shared;
}

// Best first. A circumstance that the main test or all siblings share sets nothing apart.
std::vector<std::string> candidates(const Description& own, const Description& main,
                                    const std::vector<const Description*>& siblings) {
  std::vector<std::string> special;
  std::vector<std::string> ordinary;
  std::vector<std::string> shared;
  std::vector<std::string> faint;
  for (const Circumstance& found : own.circumstances) {
    const std::string& phrase = found.phrase;
    const auto has_it = [&](const Description* sibling) { return sibling->has(phrase); };
    const bool is_shared = &own == &main ? std::ranges::all_of(siblings, has_it) : has_it(&main);
    const bool is_faint = found.weight == Circumstance::Weight::Faint;
    (is_shared            ? shared
     : found.is_special() ? special
     : is_faint           ? faint
                          : ordinary)
        .push_back(phrase);
  }
  // What no sibling has is the likeliest to be why this test is there.
  for (std::vector<std::string>* phrases : {&special, &ordinary, &faint}) {
    std::ranges::stable_sort(*phrases, {}, [&](const std::string& phrase) {
      return std::ranges::any_of(siblings,
                                 [&](const Description* other) { return other->has(phrase); });
    });
  }
  const bool is_told_by_outcome = own.raises || (!siblings.empty() && !own.outcome.empty());
  const std::string stem = joined({own.subject, is_told_by_outcome ? own.outcome : ""});
  std::vector<std::string> names;
  const bool has_message =
      own.raises && !own.outcome.ends_with("_error") && !own.outcome.ends_with("_exception");
  if (special.empty() || has_message) names.push_back(stem);
  special.insert(special.end(), ordinary.begin(), ordinary.end());
  for (const std::string& phrase : special) names.push_back(joined({stem, phrase}));
  names.push_back(stem);
  for (const std::string& phrase : faint) names.push_back(joined({stem, phrase}));
  special.insert(special.end(), faint.begin(), faint.end());
  for (const std::string& phrase : shared) names.push_back(joined({stem, phrase}));
  special.insert(special.end(), shared.begin(), shared.end());
  for (const std::string& first : special) {
    for (const std::string& second : special) {
      const bool are_alike = first.starts_with("with_") && second.starts_with("with_");
      if (first != second)
        names.push_back(joined({stem, first, are_alike ? "and" + second.substr(4) : second}));
    }
  }
  std::erase_if(
      names, [&](const std::string& name) { return name != stem && name.size() > longest_name; });
  names.push_back(joined({stem, "with_other_input"}));
  return names;
}

}  // namespace

std::vector<std::string> name_tests(const Catalog& catalog, const std::vector<Rows>& tests,
                                    std::set<std::string> taken) {
  std::vector<Description> descriptions;
  descriptions.reserve(tests.size());
  for (const Rows& rows : tests) descriptions.push_back(describe(catalog, rows));
  std::vector<std::string> names;
  for (const Description& own : descriptions) {
    std::vector<const Description*> siblings;
    for (const Description& other : descriptions) {
      if (&other != &own && other.subject == own.subject) siblings.push_back(&other);
    }
    const Description& main = *std::ranges::find(descriptions, own.subject, &Description::subject);
    const std::vector<std::string> wanted = candidates(own, main, siblings);
    const auto free = std::ranges::find_if(
        wanted, [&](const std::string& name) { return !taken.contains(name); });
    std::string name = free == wanted.end() ? wanted.back() : *free;
    // A second function of one name would hide the first.
    for (int number = 2; !taken.insert(name).second; ++number)
      name = wanted.back() + "_" + std::to_string(number);
    names.push_back(name);
  }
  return names;
}

}  // namespace gen_tests
