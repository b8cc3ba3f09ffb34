#include "engine/writing/tables.h"

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <string_view>

namespace gen_tests {
namespace {

constexpr auto npos = std::string::npos;

std::string csv_cell(std::string text) {
  double number = 0;
  const char* const end = text.data() + text.size();
  const bool is_number = std::from_chars(text.data(), end, number).ptr == end;
  if (!is_number && text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",\"\n\r") == npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + "\"";
}

std::string latex_cell(const std::string& text) {
  std::string safe =
      text.find_first_of("[*") == 0 ? "{}" : "";  // `\\` would take it as an argument
  for (const char c : text) {
    if (std::string_view("&%$#_{}").find(c) != npos) {
      safe += {'\\', c};
    } else if (std::string_view("\\^~<>|").find(c) != npos) {
      safe += "\\texttt{\\char" + std::to_string(c) + "}";
    } else {
      safe += c == '\n' ? ' ' : c;
    }
  }
  return safe;
}

}  // namespace

std::vector<bool> numeric_columns(const Rows& rows) {
  std::vector<bool> is_numeric(rows.at(0).size(), true);
  for (std::size_t row = 1; row < rows.size(); ++row) {
    if (rows[row].size() != is_numeric.size()) throw std::invalid_argument("uneven rows");
    for (std::size_t i = 0; i < is_numeric.size(); ++i) {
      if (rows[row][i].find_first_not_of("0123456789.,%-+e</[] ") != npos) is_numeric[i] = false;
    }
  }
  return is_numeric;
}

std::string as_csv(const Rows& rows) {
  std::string text;
  for (const auto& row : rows) {
    for (const std::string& cell : row)
      text += csv_cell(cell) + (&cell == &row.back() ? "\n" : ",");
  }
  return text;
}

std::string as_latex(const Rows& rows) {
  std::string text = "\\begin{tabular}{";
  for (const bool is_numeric : numeric_columns(rows)) text += is_numeric ? 'r' : 'l';
  text += "}\n\\toprule\n";
  for (const auto& row : rows) {
    for (const std::string& cell : row)
      text += latex_cell(cell) + (&cell == &row.back() ? " \\\\\n" : " & ");
    if (&row == &rows.front()) text += "\\midrule\n";
  }
  return text + "\\bottomrule\n\\end{tabular}\n";
}

std::string as_columns(const Rows& rows) {
  const std::vector<bool> is_numeric = numeric_columns(rows);
  std::vector<std::size_t> widths(is_numeric.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string gap(widths[i] - row[i].size(), ' ');
      text += (is_numeric[i] ? gap + row[i] : row[i] + gap) + "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

}  // namespace gen_tests
