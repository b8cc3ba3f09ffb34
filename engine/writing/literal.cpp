#include "engine/writing/literal.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "engine/model/utf8.h"

namespace gen_tests {
namespace {

std::string escape(char prefix, char32_t code, int width) {
  std::string text{'\\', prefix};
  for (int shift = 4 * (width - 1); shift >= 0; shift -= 4) {
    text += "0123456789abcdef"[(code >> static_cast<unsigned>(shift)) & 15U];
  }
  return text;
}

// Accented Latin letters are safe to show. Other characters may be invisible, or look like
// ASCII, or be two columns wide.
bool is_legible(char32_t code) {
  return code >= 0xc0 && code <= 0x17e && code != 0xd7 && code != 0x131;
}

std::string float_literal(double number) {
  if (std::isnan(number)) return "\1math:\2.nan";
  if (std::isinf(number)) return number > 0 ? "\1math:\2.inf" : "-\1math:\2.inf";
  std::array<char, 64> digits{};
  const double size = std::abs(number);
  const auto format = size == 0 || (size >= 1e-4 && size < 1e16) ? std::chars_format::fixed
                                                                 : std::chars_format::scientific;
  std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), number, format).ptr);
  std::erase(text, '+');
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

// How closely an expected float must be met. The digits that are written lie well inside it.
struct Tolerance {
  int digits;
  std::string_view arguments;
  bool operator==(const Tolerance&) const = default;
};
constexpr Tolerance usual{11, ", rel=1e-9"};
// The fraction of a large number, such as a timestamp, is no rounding error.
constexpr Tolerance for_large{15, ", rel=1e-13"};
// pytest's own absolute tolerance, 1e-12, would swallow a small number.
constexpr Tolerance for_small{11, ", rel=1e-9, abs=0"};
constexpr Tolerance for_zero{1, ", abs=1e-12"};
constexpr double smallest_large = 1e6;
constexpr double smallest_usual = 1e-3;
constexpr double largest_exact = 0x1p53;

// What is left when ordinary numbers cancel: the size of their last bits, and only a few of those.
bool is_residue(double number) {
  constexpr double smallest = 1e-18;
  constexpr double largest = 1e-13;
  constexpr int most_bits = 10;
  int exponent = 0;
  const double bits = std::ldexp(std::frexp(number, &exponent), most_bits);
  return std::abs(number) > smallest && std::abs(number) < largest && bits == std::round(bits);
}

Tolerance tolerance_of(double number) {
  const double size = std::abs(number);
  if (is_residue(number)) return for_zero;
  if (size < smallest_usual) return for_small;
  return size >= smallest_large && size < largest_exact ? for_large : usual;
}

double rounded(double number) {
  if (!std::isfinite(number)) return number;
  if (is_residue(number)) return 0;
  std::array<char, 64> digits{};
  const char* end = std::to_chars(digits.begin(), digits.end(), number,
                                  std::chars_format::scientific, tolerance_of(number).digits - 1)
                        .ptr;
  std::from_chars(digits.data(), end, number);
  return number;
}

std::string collection(const Value& value, const std::function<std::string(std::size_t)>& item) {
  if (value.kind == Kind::Set && value.items.empty()) return "set()";
  std::string text;
  for (std::size_t i = 0; i < value.items.size(); ++i) {
    if (i > 0) text += value.kind == Kind::Dict && i % 2 == 1 ? ": " : ", ";
    text += item(i);
  }
  if (value.kind == Kind::List) return "[" + text + "]";
  if (value.kind == Kind::Tuple) return "(" + text + (value.items.size() == 1 ? ",)" : ")");
  return "{" + text + "}";
}

// Whole numbers and short binary fractions come from arithmetic that had nothing to round.
bool needs_tolerance(const Value& value) {
  if (value.kind != Kind::Float || std::isinf(value.real)) return false;
  constexpr double finest_exact = 64;
  const double scaled = value.real * finest_exact;
  return std::abs(value.real) >= largest_exact || scaled != std::round(scaled);
}

std::string approximately(const std::string& text, double like) {
  const std::string_view tolerance =
      std::isnan(like) ? ", nan_ok=True" : tolerance_of(like).arguments;
  return "\1pytest:\2.approx(" + text + std::string(tolerance) + ")";
}

// An inexact member whose tolerance suits all the others, if there is one.
const Value* shared_tolerance(const std::vector<Value>& items) {
  const auto first = std::ranges::find_if(items, needs_tolerance);
  if (first == items.end() || is_residue(first->real)) return nullptr;
  const auto is_alike = [&](const Value& item) {
    if (!item.is_number() || std::isnan(item.real)) return false;
    const double number = item.kind == Kind::Int ? static_cast<double>(item.integer) : item.real;
    return number == 0 || tolerance_of(number) == tolerance_of(first->real);
  };
  return std::ranges::all_of(items, is_alike) ? &*first : nullptr;
}

std::string expected_item(const Value& value) {
  if (needs_tolerance(value)) return approximately(float_literal(rounded(value.real)), value.real);
  if (!value.is_collection() || value.kind == Kind::Set) return literal(value);
  const auto& items = value.items;
  if (const Value* like = value.kind == Kind::Dict ? nullptr : shared_tolerance(items)) {
    const std::string numbers = collection(value, [&](std::size_t i) {
      return needs_tolerance(items[i]) ? float_literal(rounded(items[i].real)) : literal(items[i]);
    });
    return approximately(numbers, like->real);
  }
  return collection(value, [&](std::size_t i) {
    return value.kind == Kind::Dict && i % 2 == 0 ? literal(items[i]) : expected_item(items[i]);
  });
}

}  // namespace

std::string quote(std::string_view text, bool is_bytes) {
  const char mark = std::ranges::count(text, '"') > std::ranges::count(text, '\'') ? '\'' : '"';
  std::string quoted = is_bytes ? std::string{'b', mark} : std::string{mark};
  while (!text.empty()) {
    CodePoint next = is_bytes ? CodePoint{} : first_code_point(text);
    if (next.bytes == 0) next = {static_cast<unsigned char>(text[0]), 1};
    const char32_t code = next.code;
    if (code == '\\' || code == static_cast<char32_t>(mark)) {
      quoted += {'\\', text[0]};
    } else if (code == '\n' || code == '\r' || code == '\t') {
      quoted += code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
    } else if ((code >= ' ' && code <= '~') || (next.bytes > 1 && is_legible(code))) {
      quoted += text.substr(0, next.bytes);
    } else if (code <= 0xff) {
      quoted += escape('x', code, 2);
    } else {
      quoted += code <= 0xffff ? escape('u', code, 4) : escape('U', code, 8);
    }
    text.remove_prefix(next.bytes);
  }
  return quoted + mark;
}

std::string literal(const Value& value, const WriteOther& write_other) {
  switch (value.kind) {
    case Kind::Omitted:
    case Kind::None:
      return "None";
    case Kind::Bool:
      return value.integer != 0 ? "True" : "False";
    case Kind::Int:
      return std::to_string(value.integer);
    case Kind::Float:
      return float_literal(value.real);
    case Kind::Str:
    case Kind::Bytes:
      return quote(value.text, value.kind == Kind::Bytes);
    case Kind::Source:
      return value.text;
    case Kind::Ref:
    case Kind::Call:
      return write_other(value);
    default:
      return collection(value, [&](std::size_t i) { return literal(value.items[i], write_other); });
  }
}

std::string expectation(const Value& value) { return expected_item(value); }

}  // namespace gen_tests
