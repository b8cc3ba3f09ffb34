// Tables of text, whose first row is the header. All rows have the same length.
#pragma once

#include <string>
#include <vector>

namespace gen_tests {

using Rows = std::vector<std::vector<std::string>>;

// Columns that read best aligned to the right. Throws std::invalid_argument for uneven rows.
std::vector<bool> numeric_columns(const Rows& rows);

// A cell that a spreadsheet would take for a formula gets a leading apostrophe.
std::string as_csv(const Rows& rows);
// Needs the package booktabs.
std::string as_latex(const Rows& rows);
// For a terminal.
std::string as_columns(const Rows& rows);

}  // namespace gen_tests
