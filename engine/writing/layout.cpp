#include "engine/writing/layout.h"

#include <algorithm>
#include <cctype>
#include <vector>

namespace gen_tests {
namespace {

constexpr std::ptrdiff_t line_width = 88;
constexpr int indent_step = 4;
constexpr auto npos = std::string_view::npos;

// Calls `visit` with the position of each character at the top level, opening and closing
// brackets included.
template <class Visit>
void scan(std::string_view code, const Visit& visit) {
  int depth = 0;
  for (std::size_t i = 0; i < code.size(); ++i) {
    const char c = code[i];
    if (c == '"' || c == '\'') {
      for (++i; i < code.size() && code[i] != c; ++i) i += code[i] == '\\' ? 1 : 0;
      continue;
    }
    if (c == ')' || c == ']' || c == '}') --depth;
    if (depth == 0) visit(i);
    if (c == '(' || c == '[' || c == '{') ++depth;
  }
}

std::string line(std::string_view text, int indent) {
  return std::string(indent, ' ') + std::string(text) + "\n";
}

struct Bracket {
  std::size_t open = npos;
  std::size_t close = npos;
};

// The last bracket with something in it, subscripts aside.
Bracket last_bracket(std::string_view code) {
  Bracket found;
  std::size_t open = npos;
  scan(code, [&](std::size_t i) {
    if (code[i] == '(' || code[i] == '[' || code[i] == '{') open = i;
    if (code[i] != ')' && code[i] != ']' && code[i] != '}') return;
    const bool is_subscript = code[i] == ']' && open > 0 && code[open - 1] != ' ' &&
                              code[open - 1] != '=' && code[open - 1] != '*';
    if (i > open + 1 && !is_subscript) found = {open, i};
  });
  return found;
}

std::vector<std::string_view> items_of(std::string_view body) {
  std::vector<std::string_view> items;
  std::size_t start = 0;
  bool in_lambda_head = false;
  scan(body, [&](std::size_t i) {
    if (body.substr(i).starts_with("lambda ")) in_lambda_head = true;
    if (body[i] == ':') in_lambda_head = false;
    if (body[i] != ',' || in_lambda_head) return;
    items.push_back(body.substr(start, i - start));
    start = i + 2;
  });
  if (start < body.size()) items.push_back(body.substr(start));
  return items;
}

std::string explode(std::string_view code, int indent) {
  const auto [open, close] = last_bracket(code);
  if (fits(code, indent) || open == npos) return line(code, indent);
  std::string text = line(code.substr(0, open + 1), indent);
  for (const std::string_view item : items_of(code.substr(open + 1, close - open - 1))) {
    text += explode(std::string(item) + ",", indent + indent_step);
  }
  return text + line(code.substr(close), indent);
}

std::string in_parentheses(std::string_view head, const std::string& body, int indent) {
  return line(std::string(head) + "(", indent) + body + line(")", indent);
}

}  // namespace

bool fits(std::string_view line, int indent) {
  const auto starts_character = [](unsigned char c) { return (c & 0xc0U) != 0x80; };
  return indent + std::ranges::count_if(line, starts_character) <= line_width;
}

std::size_t find_outside_brackets(std::string_view code, std::string_view needle) {
  std::size_t found = npos;
  scan(code, [&](std::size_t i) {
    if (found == npos && code.substr(i).starts_with(needle)) found = i;
  });
  return found;
}

std::string lay_out(std::string_view statement, int indent) {
  if (fits(statement, indent)) return line(statement, indent);
  const int inner = indent + indent_step;
  const auto [open, close] = last_bracket(statement);
  const bool ends_in_bracket = close + 1 == statement.size();
  constexpr std::string_view assertion = "assert ";
  if (statement.starts_with(assertion) &&
      (!ends_in_bracket || !fits(statement.substr(0, open + 1), indent))) {
    const std::string_view check = statement.substr(assertion.size());
    const std::size_t sign =
        std::min(find_outside_brackets(check, " == "), find_outside_brackets(check, " is "));
    if (fits(check, inner) || sign == npos) {
      return in_parentheses(assertion, explode(check, inner), indent);
    }
    return in_parentheses(
        assertion, explode(check.substr(0, sign), inner) + explode(check.substr(sign + 1), inner),
        indent);
  }
  if (const std::size_t equals = find_outside_brackets(statement, " = ");
      equals != npos && open == npos && fits(statement.substr(equals + 3), inner)) {
    return in_parentheses(statement.substr(0, equals + 3),
                          line(statement.substr(equals + 3), inner), indent);
  }
  return explode(statement, indent);
}

}  // namespace gen_tests
