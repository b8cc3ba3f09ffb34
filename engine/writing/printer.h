// The one printer. It breaks long lines so that `ruff format` and Black leave them alone. Both
// keep a bracket exploded if its last item has a trailing comma, so that is the only break needed.
#pragma once

#include <string>

#include "engine/model/code.h"

namespace gen_tests {

inline constexpr int indent_step = 4;

// On one line. A reference that no file has spelt yet appears under its own name.
std::string print(const Code& code);
bool fits(const Code& code, int indent);

// A statement or a block, indented, as lines that each end in a newline.
std::string lay_out(const Code& statement, int indent);
// The same for one item of an exploded bracket, with its comma.
std::string lay_out_item(const Code& item, int indent);

// True if it needs no parentheses before a dot.
bool is_primary(const Code& code);
bool is_comparison(const Code& code);

}  // namespace gen_tests
