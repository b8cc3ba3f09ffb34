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

// Eight digits are well inside the tolerance of `pytest.approx`.
double rounded(double number) {
  if (!std::isfinite(number) || number == 0) return number;
  if (std::abs(number) < 1e-13) return 0;
  std::array<char, 64> digits{};
  const char* end =
      std::to_chars(digits.begin(), digits.end(), number, std::chars_format::scientific, 7).ptr;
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

bool needs_tolerance(const Value& value) {
  return value.kind == Kind::Float && value.real * 4 != std::round(value.real * 4);
}

std::string approximately(const std::string& text, bool has_nan) {
  return "\1pytest:\2.approx(" + text + (has_nan ? ", nan_ok=True)" : ")");
}

std::string expected_item(const Value& value) {
  if (needs_tolerance(value)) {
    return approximately(float_literal(rounded(value.real)), std::isnan(value.real));
  }
  if (!value.is_collection() || value.kind == Kind::Set) return literal(value);
  const auto& items = value.items;
  if (value.kind != Kind::Dict && std::ranges::all_of(items, &Value::is_number) &&
      std::ranges::any_of(items, needs_tolerance)) {
    const std::string numbers = collection(value, [&](std::size_t i) {
      return items[i].kind == Kind::Int ? literal(items[i]) : float_literal(rounded(items[i].real));
    });
    return approximately(numbers, numbers.find(".nan") != std::string::npos);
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

std::string expectation(const Value& value) {
  if (value.kind != Kind::Float || std::isinf(value.real)) return expected_item(value);
  return approximately(float_literal(rounded(value.real)), std::isnan(value.real));
}

}  // namespace gen_tests
