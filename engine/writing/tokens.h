// How single constants are spelt.
#pragma once

#include <string>
#include <string_view>

namespace gen_tests {

std::string quote(std::string_view text, bool is_bytes = false);
// A raw string if it uses the syntax of regular expressions.
std::string quote_pattern(std::string_view text);
// `number` is finite.
std::string spell_float(double number);

}  // namespace gen_tests
