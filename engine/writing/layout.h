// Breaks long lines so that `ruff format` and Black leave them alone. Both keep a bracket
// exploded if its last item has a trailing comma, so that is the only kind of break needed.
#pragma once

#include <string>
#include <string_view>

namespace gen_tests {

bool fits(std::string_view line, int indent);

// One statement, indented, as one or more lines that each end in a newline.
std::string lay_out(std::string_view statement, int indent);

// The first `needle` outside all brackets and strings, or npos.
std::size_t find_outside_brackets(std::string_view code, std::string_view needle);

}  // namespace gen_tests
