#include "engine/inputs/scalars.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <string_view>

namespace gen_tests {
namespace {

using namespace std::string_view_literals;

constexpr std::array words{"a"sv,     "b"sv,     "c"sv,    "abc"sv, "A"sv,   "name"sv,
                           "hello"sv, "World"sv, "text"sv, "key"sv, "box"sv, "city"sv};
constexpr std::array phrases{""sv,
                             " "sv,
                             "hello world"sv,
                             "Hello World"sv,
                             "one two three"sv,
                             "camelCase"sv,
                             "snake_case"sv,
                             "a,b"sv,
                             "a\nb"sv,
                             "1"sv,
                             "1.5"sv,
                             "-1"sv,
                             "1.2.3"sv,
                             "key=value"sv,
                             "10:30"sv,
                             "2024-03-15"sv,
                             "café"sv,
                             "a/b"sv,
                             "<b>a</b>"sv,
                             "user@example.com"sv,
                             "https://example.com/a"sv};
constexpr std::array separators{""sv,  ""sv,  ""sv,  " "sv, " "sv,  "\n"sv, "\n    "sv,
                                ","sv, ":"sv, "."sv, "-"sv, ": "sv, "="sv,  "/"sv};
constexpr std::string_view symbols = " \n\t!\"#$%&'()*+,-./:;<=>?@[\\]^_{|}~0123456789aAzZ";
constexpr std::string_view decimal_digits = "0123456789";

}  // namespace

void swap_case(char& letter) {
  const auto code = static_cast<unsigned char>(letter);
  letter = static_cast<char>(std::isupper(code) != 0 ? std::tolower(code) : std::toupper(code));
}

void set_number(Value& value, double number) {
  if (value.kind == Kind::Float) {
    value.real = number;
  } else if (std::isfinite(number)) {
    value.integer = std::llround(std::clamp(number, -1e18, 1e18));
  }
}

const Value* Scalars::pooled(bool want_text) {
  for (int attempt = 0; attempt < 8; ++attempt) {
    const std::size_t first = random_.below(pools_.size());
    const auto pool = pools_[std::min(first, random_.below(pools_.size() + 2))];
    if (pool.empty()) continue;
    const Value& value = random_.pick(pool);
    if (want_text ? value.is_text() : value.is_number()) return &value;
  }
  return nullptr;
}

double Scalars::factor() {
  const Value* constant = pooled(false);
  const bool usable = constant != nullptr && std::isnormal(constant->number());
  return usable ? constant->number() : static_cast<double>(random_.between(2, 10));
}

std::int64_t Scalars::integer() {
  const double roll = random_.unit();
  Value number = Value::of_int(0);
  if (const Value* constant = roll < 0.35 ? pooled(false) : nullptr) {
    set_number(number, roll < 0.05 ? constant->number() * factor() : constant->number());
    return number.integer + (random_.chance(0.3) ? random_.sign() : 0);
  }
  if (roll < 0.8) return random_.between(-1, 4);
  if (roll < 0.94) return random_.between(-20, 100);
  set_number(number, std::pow(10, 2 + 7 * random_.unit() * random_.unit()));
  return random_.chance(0.8) ? number.integer : -number.integer;
}

double Scalars::real() {
  using Limits = std::numeric_limits<double>;
  constexpr std::array special{Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), -0.0};
  constexpr std::array common{0.0, 0.5, 1.0, 1.5, 2.0, 2.5, -1.0, -0.5, 0.1, 0.25, 0.01};
  const double roll = random_.unit();
  if (const Value* constant = roll < 0.25 ? pooled(false) : nullptr) return constant->number();
  if (roll < 0.65) return random_.pick(common);
  if (roll < 0.8) return static_cast<double>(integer());
  if (roll < 0.97) return std::round(random_.gaussian() * 1000) / 100;
  return random_.pick(special);
}

std::string Scalars::token() {
  const double roll = random_.unit();
  if (const Value* constant = roll < 0.55 ? pooled(true) : nullptr) return constant->text;
  if (roll < 0.75) return std::string(random_.pick(words));
  if (roll < 0.9) return std::to_string(std::abs(integer()));
  return {random_.pick(symbols)};
}

std::string Scalars::splice() {
  std::string joined = token();
  std::string_view separator = random_.pick(separators);
  for (auto more = random_.between(1, 3); more > 0; --more) {
    joined += separator;
    joined += token();
    if (random_.chance(0.5)) separator = random_.pick(separators);
  }
  return joined.substr(0, longest_text);
}

std::string Scalars::text() {
  const double roll = random_.unit();
  if (const Value* constant = roll < 0.45 ? pooled(true) : nullptr) return constant->text;
  if (roll < 0.65) return std::string(random_.pick(words));
  if (roll < 0.82) return std::string(random_.pick(phrases));
  return splice();
}

std::string Scalars::lines() {
  std::string all;
  for (auto count = random_.between(1, 3); count > 0; --count) {
    all += (random_.chance(0.2) ? "key=value" : text()) + "\n";
  }
  return all.substr(0, longest_text);
}

void Scalars::edit_number(Value& number, std::int64_t step) {
  const double old = std::isfinite(number.number()) ? number.number() : 0;
  const double roll = random_.unit();
  if (roll < 0.3) {
    set_number(number, old + random_.sign());
  } else if (roll < 0.55) {
    const double shift = random_.gaussian() * static_cast<double>(step);
    set_number(number, old + std::round(shift * 10) / 10);
  } else if (roll < 0.62) {
    set_number(number, -old);
  } else if (roll < 0.72) {
    set_number(number, random_.chance(0.5) ? old * 2 : old / 2);
  } else if (roll < 0.8) {
    const int direction = random_.sign();
    set_number(number, old + direction * factor());
  } else {
    set_number(number, number.kind == Kind::Float ? real() : static_cast<double>(integer()));
  }
}

void Scalars::edit_digits(std::string& text) {
  std::size_t start = text.find_first_of(decimal_digits, random_.below(text.size()));
  if (start == std::string::npos) start = text.find_first_of(decimal_digits);
  if (start == std::string::npos) {
    text += std::to_string(random_.between(0, 12));
  } else if (random_.chance(0.5)) {
    text[start] = random_.pick(decimal_digits);
  } else {
    const std::size_t end = std::min(text.find_first_not_of(decimal_digits, start), text.size());
    text.replace(start, end - start, std::to_string(std::abs(integer())));
  }
}

void Scalars::edit_lines(std::string& text) {
  const std::size_t start = text.rfind('\n', random_.below(text.size())) + 1;
  const std::size_t end = std::min(text.find('\n', start), text.size() - 1) + 1;
  const std::string line = text.substr(start, end - start);
  const double roll = random_.unit();
  if (roll < 0.2) {
    text.erase(start, line.size());
  } else if (roll < 0.35) {
    text.insert(start, line.ends_with('\n') ? line : line + "\n");
  } else if (roll < 0.55) {
    text.insert(start, this->text() + "\n");
  } else {
    if (!text.ends_with('\n')) text += '\n';
    if (random_.chance(0.3)) text += "    ";
    text += this->text();
    if (random_.chance(0.5)) text += '\n';
  }
}

void Scalars::edit_text(std::string& text) {
  const double roll = random_.unit();
  if (text.empty() || roll < 0.1) {
    text = this->text();
    return;
  }
  const std::size_t at = random_.below(text.size());
  const std::size_t span = 1 + random_.below(random_.chance(0.6) ? 1 : text.size() - at);
  if (roll < 0.25) {
    text.erase(at, span);
  } else if (roll < 0.35) {
    text.insert(at, token());
  } else if (roll < 0.45) {
    text.replace(at, span, token());
  } else if (roll < 0.57) {
    text += random_.pick(separators);
    text += token();
  } else if (roll < 0.63) {
    text.insert(0, random_.pick(separators));
    text.insert(0, token());
  } else if (roll < 0.7) {
    text.insert(random_.chance(0.5) ? at : text.size(), 1, random_.pick(symbols));
  } else if (roll < 0.76) {
    swap_case(text[at]);
  } else if (roll < 0.79) {
    text.insert(at, text.substr(at, span));
  } else if (roll < (text.find('\n') == std::string::npos ? 0.95 : 0.83)) {
    edit_digits(text);
  } else {
    edit_lines(text);
  }
  if (text.size() > longest_text) text.resize(longest_text);
}

}  // namespace gen_tests
