#include "engine/writing/names.h"

#include <algorithm>

namespace gen_tests {
namespace {

constexpr std::size_t longest_name = 72;

std::string describe(const Value& value) {
  if (value.kind == Kind::None) return "no";
  if (value.is_number() && value.number() <= 0) return value.number() == 0 ? "zero" : "negative";
  if (value.kind == Kind::Float) return "float";
  if (value.kind == Kind::Bytes) return "bytes";
  if ((value.is_text() || value.is_collection()) && value.length() == 0) return "empty";
  if (value.is_collection()) return value.length() == 1 ? "single" : "several";
  return "";
}

// Phrases about the call itself, for when its branches do not tell it apart.
std::vector<std::string> circumstances(const Catalog& catalog, const Test& test) {
  std::vector<std::string> phrases;
  const Callable& callable = catalog.callable_of(test.back());
  for (const bool wants_optional : {true, false}) {
    for (std::size_t i = callable.has_receiver ? 1 : 0; i < callable.parameters.size(); ++i) {
      const Parameter& parameter = callable.parameters[i];
      const Value& value = test.back().items[i];
      if (value.kind == Kind::Omitted || parameter.optional != wants_optional) continue;
      const std::string quality = describe(value);
      if (!quality.empty()) phrases.push_back("with_" + quality + "_" + parameter.name);
      if (quality.empty() && wants_optional) phrases.push_back("with_" + parameter.name);
    }
  }
  for (std::size_t i = test.size() - 1; i-- > 0;) {
    const Callable& earlier = catalog.callable_of(test[i]);
    if (earlier.role == Role::Setup) phrases.push_back("with_" + earlier.words);
    if (earlier.has_receiver && earlier.role <= Role::Private) {
      phrases.push_back("after_" + earlier.action_words);
    }
  }
  return phrases;
}

std::string joined(const std::string& stem, const std::string& phrase) {
  return stem.empty() ? phrase.substr(phrase.starts_with("when_") ? 5 : 0) : stem + "_" + phrase;
}

}  // namespace

std::string subject_words(const Catalog& catalog, const Case& test) {
  const Value* call = &test.test.back();
  std::string words = catalog.callable_of(*call).words;
  while (catalog.callable_of(*call).role == Role::FollowUp) {
    const Value& receiver = call->items[0];
    if (receiver.kind != Kind::Ref && receiver.kind != Kind::Call) break;
    call = receiver.kind == Kind::Ref ? &test.test[receiver.statement()] : &receiver;
    if (catalog.callable_of(*call).role != Role::FollowUp) {
      words.insert(0, catalog.callable_of(*call).words + "_");
    }
  }
  return words;
}

std::string numbered_name(const std::string& name, std::set<std::string>& taken) {
  std::string numbered = name;
  for (int number = 2; !taken.insert(numbered).second; ++number) {
    numbered = name + "_" + std::to_string(number);
  }
  return numbered;
}

std::string distinct_name(const Catalog& catalog, const Case& test, const std::string& stem,
                          std::set<std::string>& taken) {
  std::vector<std::string> phrases;
  for (const std::string& label : test.labels) {
    if (phrases.size() < 2) phrases.push_back("when_" + label);
  }
  std::ranges::copy(circumstances(catalog, test.test), std::back_inserter(phrases));
  std::vector<std::string> names;
  if (test.labels.empty() && !stem.empty()) names.push_back(stem);
  for (const std::string& first : phrases) {
    names.push_back(joined(stem, first));
    for (const std::string& second : phrases) {
      if (second == first) continue;
      const bool both_conditions = first.starts_with("when_") && second.starts_with("when_");
      names.push_back(joined(stem, first) + "_" +
                      (both_conditions ? "and_" + second.substr(5) : second));
    }
  }
  std::erase_if(names, [](const std::string& name) { return name.size() > longest_name; });
  names.push_back(stem.empty() ? "plain" : stem);
  for (const std::string& name : names) {
    if (taken.insert(name).second) return name;
  }
  return numbered_name(names.front(), taken);
}

}  // namespace gen_tests
