#include "engine/naming/outcomes.h"

#include <algorithm>
#include <set>

#include "engine/naming/words.h"
#include "engine/writing/literal.h"

namespace gen_tests {
namespace {

constexpr std::size_t most_message_words = 7;
constexpr int first_unusual_status = 300;

// The first clause of the message, or else the class.
std::string error_words(const Code& raises) {
  std::vector<std::string> words;
  if (raises.parts().size() > 2) {
    const std::string& message = raises[2][0].text();
    const std::size_t end = std::min(
        {message.find(": "), message.find("\\. "), message.find("; "), message.find(" \\(")});
    std::string clause = message.substr(0, end);
    // Of a long one, what follows the value says what is wrong with it.
    const std::size_t gap = clause.rfind(".*");
    if (gap != std::string::npos && words_of(clause).size() > most_message_words)
      clause.erase(0, gap);
    std::erase(clause, '\'');
    words = words_of(lower_case(clause));
    std::erase_if(words, [](const std::string& word) {
      return word == "a" || word == "an" || word == "the" || word == "s";
    });
    // "Cannot connect to" says as much without the word that led to a value.
    static const std::set<std::string> prepositions{"to", "for", "in", "from", "with", "at", "on"};
    if (words.size() > 2 && prepositions.contains(words.back())) words.pop_back();
    // A name that is cut short, or that ends where a number stood, would say something else.
    static const std::set<std::string> dangling{
        "be", "is",  "of",   "to",   "than",     "and",   "or",   "between",
        "in", "for", "not",  "got",  "received", "but",   "that", "by",
        "as", "on",  "must", "with", "at",       "least", "most", "from"};
    const bool is_whole = words.size() <= most_message_words &&
                          clause.find_first_of("0123456789<>=`") == std::string::npos;
    if (!words.empty() && (words[0] == "is" || words[0] == "was")) words.erase(words.begin());
    if (!is_whole || words.size() < 2 || dangling.contains(words.back())) words.clear();
  }
  return joined(words.empty() ? words_of(raises[1].text()) : words);
}

// An error that is matched by the bare name of a parameter is about that argument.
std::string refusal_phrase(const Callable& callable, const Value& call, const Code& raises) {
  const std::string match = raises.parts().size() > 2 ? raises[2][0].text() : "";
  for (std::size_t i = 0; i < call.items.size(); ++i) {
    if (!match.empty() && call.items[i].is_text() && call.items[i].text == match &&
        raises[1].is_name("ValueError"))
      return "rejects_unknown_" + bare(callable.parameters[i].name);
  }
  if (raises[1].is_name("NotImplementedError")) return "is_not_implemented";
  const bool is_parameter = std::ranges::count(callable.parameters, match, &Parameter::name) > 0;
  return is_parameter ? "rejects_invalid_" + bare(match) : "raises_" + error_words(raises);
}

std::string result_phrase(const Callable& callable, const Value& call, const Code& result) {
  if (result.kind() == Syntax::Bool) return result.integer() != 0 ? "is_true" : "is_false";
  if (result.kind() == Syntax::None) return "returns_none";
  if (result.kind() == Syntax::Int && result.integer() == 0) return "returns_zero";
  if (result.kind() == Syntax::Attribute && lower_case(result.text()) != result.text())
    return "returns_" + bare(result.text());  // a member of an enumeration, or a constant
  const bool is_container = result.kind() >= Syntax::Str && result.kind() <= Syntax::Dict;
  if (is_container && result.text().empty() && result.parts().empty())
    return result.kind() == Syntax::Str ? "returns_empty_string" : "returns_empty";
  for (std::size_t i = 0; i < call.items.size(); ++i) {
    const Value& given = call.items[i];
    if ((given.is_text() || given.is_collection()) && literal(given) == result) {
      return "returns_" + bare(callable.parameters[i].name) + "_unchanged";
    }
  }
  return "";
}

bool is_nothing(const Code& code) {
  const bool is_container = code.kind() >= Syntax::Str && code.kind() <= Syntax::Dict;
  return code.kind() == Syntax::None ||
         (is_container && code.text().empty() && code.parts().empty());
}

}  // namespace

bool exits_with_error(const Case& test) {
  const Code exit_code = Code::of(Syntax::Result).dot("exit_code");
  return std::ranges::any_of(test.trace.facts, [&](const Fact& fact) {
    return fact.subject == exit_code && fact.expected.integer() != 0;
  });
}

std::string outcome_phrase(const Catalog& catalog, const Case& test) {
  if (exits_with_error(test)) return "fails";
  std::string phrase;
  for (const Fact& fact : test.trace.facts) {
    if (fact.subject.is_name("raises"))
      return refusal_phrase(catalog.callable_of(test.test.back()), test.test.back(), fact.expected);
    if (fact.subject.is_name("warns")) return "warns";
    if (fact.subject == Code::of(Syntax::Result).dot("status_code") &&
        fact.relation == Relation::Satisfies &&
        fact.expected[1].integer() >= first_unusual_status) {
      return "responds_" + std::to_string(fact.expected[1].integer());
    }
    if (fact.subject.kind() == Syntax::Result && fact.relation == Relation::Equals) {
      const Value& call = test.test.back();
      phrase = result_phrase(catalog.callable_of(call), call, fact.expected);
    }
  }
  return phrase;
}

std::vector<std::string> effect_phrases(const Case& test) {
  std::vector<std::string> phrases;
  for (const Fact& fact : test.trace.facts) {
    if (fact.relation != Relation::Equals) continue;
    if (fact.subject.kind() == Syntax::Result && fact.expected.kind() == Syntax::Call)
      phrases.push_back("returns_" + joined(words_of(fact.expected[0].text())));
    if (fact.subject.kind() != Syntax::Attribute) continue;
    const bool is_off = fact.expected.kind() == Syntax::Bool && fact.expected.integer() == 0;
    const std::string name = bare(fact.subject.text());
    phrases.push_back(is_off                      ? "leaves_" + name + "_false"
                      : is_nothing(fact.expected) ? "gives_no_" + name
                                                  : "gives_" + name);
  }
  return phrases;
}

}  // namespace gen_tests
