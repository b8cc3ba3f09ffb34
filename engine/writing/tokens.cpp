#include "engine/writing/tokens.h"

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

std::string quote_pattern(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"'; };
  const bool is_raw =
      text.find_first_of("\\^$") != text.npos && std::ranges::all_of(text, is_plain);
  return is_raw ? "r\"" + std::string(text) + "\"" : quote(text);
}

std::string spell_float(double number) {
  std::array<char, 64> digits{};
  const double size = std::abs(number);
  const bool is_fixed = size == 0 || (size >= 1e-4 && size < 1e16);
  const auto format = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), number, format).ptr);
  if (is_fixed) return number == std::trunc(number) ? text + ".0" : text;
  const std::size_t exponent = text.find('e') + 1;
  return text.substr(0, exponent) + std::to_string(std::stoi(text.substr(exponent)));
}

}  // namespace gen_tests
