#include "engine/finishing/plausibility.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "engine/finishing/lexicon.h"
#include "engine/finishing/substitutes.h"

namespace gen_tests {
namespace {

constexpr std::size_t longest_readable_line = 40;
constexpr std::size_t longest_word = 24;
constexpr std::size_t most_kinds_of_sign = 3;

bool is_made_up(const Catalog& catalog, const Value& value) {
  if (!value.is_text() || value.pinned || value.text.empty() || is_in_lexicon(value.text))
    return false;
  const auto is_it = [&](const Value& known) { return known.text == value.text; };
  const Shape* shape = catalog.shape_of(value);
  return (shape == nullptr || shape->kind != ShapeKind::Choice) &&
         std::ranges::none_of(catalog.constants, is_it) &&
         (value.slot == no_index ||
          std::ranges::none_of(catalog.slots[value.slot].examples, is_it));
}

// As in `hWsh`. Camel case has longer runs.
bool has_stray_capital(const std::string& text) {
  const auto is_lower = [&](std::size_t i) {
    return std::islower(static_cast<unsigned char>(text[i])) != 0;
  };
  const auto is_letter = [&](std::size_t i) {
    return std::isalpha(static_cast<unsigned char>(text[i])) != 0;
  };
  for (std::size_t i = 1; i < text.size(); ++i) {
    const bool follows_one_letter = is_lower(i - 1) && (i < 2 || !is_letter(i - 2));
    if (is_letter(i) && !is_lower(i) && follows_one_letter) return true;
  }
  return false;
}

bool has_overlong_word(const std::string& text) {
  std::size_t word = 0;
  return std::ranges::any_of(text, [&](unsigned char c) {
    word = std::islower(c) != 0 ? word + 1 : 0;
    return word > longest_word;
  });
}

bool is_jumbled(const std::string& text) {
  const auto is_control = [](char c) {
    return c >= 0 && c < ' ' && c != '\n' && c != '\t' && c != '\r';
  };
  if (has_stray_capital(text) || has_overlong_word(text) || std::ranges::any_of(text, is_control))
    return true;
  std::set<char> signs;
  for (const char c : text) {
    if (std::ispunct(static_cast<unsigned char>(c)) != 0) signs.insert(c);
  }
  const bool is_one_line = text.find('\n') == std::string::npos;
  return is_one_line && text.size() > longest_readable_line && signs.size() > most_kinds_of_sign;
}

}  // namespace

bool has_made_up_text(const Catalog& catalog, const Test& test) {
  return std::ranges::any_of(test.back().items,
                             [&](const Value& argument) { return is_made_up(catalog, argument); });
}

bool has_noise(const Catalog& catalog, const Evaluated& observed) {
  const auto is_run_together = [](const Code& part) {
    return part.kind() == Syntax::Str && has_overlong_word(part.text());
  };
  bool is_found = std::ranges::any_of(observed.trace.facts, [&](const Fact& fact) {
    return fact.kind == FactKind::Main && fact.expected.contains(is_run_together);
  });
  for (const Value& statement : observed.test) {
    walk(statement, [&](const Value& part) {
      is_found = is_found ||
                 (part.kind == Kind::Str && is_jumbled(part.text) && is_made_up(catalog, part)) ||
                 is_out_of_place(catalog, part);
    });
  }
  return is_found;
}

}  // namespace gen_tests
