#include "engine/writing/printer.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "engine/writing/tokens.h"

namespace gen_tests {
namespace {

constexpr std::ptrdiff_t line_width = 88;
constexpr std::size_t shortest_split_text = 40;

// Python's, loosest first.
enum Precedence : std::uint8_t {
  Any,
  Conditional,
  Or,
  And,
  Not,
  Comparison,
  BitOr,
  BitXor,
  BitAnd,
  Shift,
  Sum,
  Product,
  Sign,
  Power,
  Primary
};

Precedence precedence_of(const Code& code) {
  static const std::map<std::string, Precedence, std::less<>> binary{
      {"or", Or},     {"and", And},   {"|", BitOr},    {"^", BitXor},  {"&", BitAnd},
      {"<<", Shift},  {">>", Shift},  {"+", Sum},      {"-", Sum},     {"*", Product},
      {"/", Product}, {"%", Product}, {"//", Product}, {"@", Product}, {"**", Power}};
  switch (code.kind()) {
    case Syntax::Lambda:
      return Any;
    case Syntax::Conditional:
      return Conditional;
    case Syntax::Chain:
      return Comparison;
    case Syntax::Binary:
      return binary.contains(code.text()) ? binary.at(code.text()) : Comparison;
    case Syntax::Unary:
      return code.text() == "not" ? Not : Sign;
    default:
      return (code.kind() == Syntax::Int && code.integer() < 0) || std::signbit(code.real())
                 ? Sign
                 : Primary;
  }
}

// A line, as the stretches of text and the brackets that make it up.
struct Piece;
using Line = std::vector<Piece>;
struct Piece {
  std::string text;  // or the opening bracket
  std::string close;
  std::vector<Line> items;  // if there are any, the line can break here
  bool needs_comma = false;
  bool is_argument = false;
  std::vector<std::string> stretches;  // of a text that may be written over several lines
};

std::string flat(std::span<const Piece> line) {
  std::string text;
  for (const Piece& piece : line) {
    text += piece.text;
    for (const Line& item : piece.items)
      text += (&item == piece.items.data() ? "" : ", ") + flat(item);
    text += (piece.needs_comma ? "," : "") + piece.close;
  }
  return text;
}

// A text's lines, and the tags of markup, each quoted.
std::vector<std::string> stretches_of(const std::string& text) {
  std::vector<std::string> stretches;
  for (std::size_t start = 0, end = 1; end <= text.size(); ++end) {
    const bool is_between_tags = text.compare(end - 1, 2, "><") == 0 && text[0] == '<';
    if (end < text.size() && text[end - 1] != '\n' && !is_between_tags) continue;
    stretches.push_back(quote(text.substr(start, end - start), false));
    start = end;
  }
  return stretches;
}

class LineWriter {
 public:
  explicit LineWriter(const Code& code) { write(code); }
  Line line;

 private:
  void text(std::string words) { line.push_back({std::move(words)}); }

  void bracket(const char* open, std::span<const Code> members, const char* close) {
    Piece piece{open, close};
    for (const Code& member : members) piece.items.push_back(LineWriter(member).line);
    line.push_back(std::move(piece));
  }

  void operand(const Code& code, int lowest) {
    if (precedence_of(code) >= lowest) return write(code);
    text("(" + print(code) + ")");
  }

  void target(const Code& code) {
    if (code.kind() != Syntax::Tuple) return write(code);
    for (const Code& part : code.parts())
      text((&part == code.parts().data() ? "" : ", ") + print(part));
  }

  void dictionary(const Code& code) {
    Piece piece{"{", "}"};
    for (std::size_t i = 0; i + 1 < code.parts().size(); i += 2) {
      LineWriter entry(code[i]);
      entry.text(": ");
      entry.write(code[i + 1]);
      piece.items.push_back(std::move(entry.line));
    }
    line.push_back(std::move(piece));
  }

  void binary(const Code& code) {
    const Precedence own = precedence_of(code);
    const bool is_power = own == Power;
    const auto is_simple = [](const Code& side) { return side.parts().empty(); };
    operand(code[0], own + (own == Comparison || is_power ? 1 : 0));
    text(is_power && std::ranges::all_of(code.parts(), is_simple) ? "**" : " " + code.text() + " ");
    operand(code[1], is_power ? Sign : own + 1);
  }

  void call(const Code& code) {
    operand(code[0], Primary);
    if (code.parts().size() == 2 && code[1].kind() == Syntax::Generator && code[1].text().empty())
      return write(code[1]);
    bracket("(", std::span(code.parts()).subspan(1), ")");
    for (Line& argument : line.back().items) argument[0].is_argument = argument.size() == 1;
  }

  // Its text, if it has one, is the pair of brackets of a comprehension.
  void generator(const Code& code) {
    const std::string brackets = code.text().empty() ? "()" : code.text();
    const std::string condition = code.parts().size() > 3 ? " if " + print(code[3]) : "";
    text(brackets.front() + print(code[0]) + " for " + print(code[1]) + " in " + print(code[2]) +
         condition + brackets.back());
  }

  void write(const Code& code) {
    if (code.is_statement()) return statement(code);
    switch (code.kind()) {
      case Syntax::List:
        return bracket("[", code.parts(), "]");
      case Syntax::Tuple:
        bracket("(", code.parts(), ")");
        line.back().needs_comma = code.parts().size() == 1;
        return;
      case Syntax::Set:
        return bracket("{", code.parts(), "}");
      case Syntax::Dict:
        return dictionary(code);
      case Syntax::Attribute:
        operand(code[0], code[0].kind() == Syntax::Int ? Primary + 1 : Primary);
        return text("." + code.text());
      case Syntax::Subscript:
        operand(code[0], Primary);
        if (code[1].kind() == Syntax::Tuple && code[1].parts().size() > 1)
          return bracket("[", code[1].parts(), "]");
        return text("[" + print(code[1]) + "]");
      case Syntax::Slice:
        return text(print(code[0]) + ":" + print(code[1]));
      case Syntax::Call:
        return call(code);
      case Syntax::Keyword:
        text(code.text() + "=");
        return write(code[0]);
      case Syntax::Starred:
        text(code.text());
        return operand(code[0], BitOr);
      case Syntax::Unary:
        text(code.text() == "not" ? "not " : code.text());
        return operand(code[0], precedence_of(code));
      case Syntax::Binary:
        return binary(code);
      case Syntax::Chain:
        for (std::size_t i = 0; i < code.parts().size(); ++i) {
          i % 2 == 0 ? operand(code[i], BitOr) : text(" " + code[i].text() + " ");
        }
        return;
      case Syntax::Conditional:
        operand(code[0], Or);
        text(" if ");
        operand(code[1], Or);
        text(" else ");
        return write(code[2]);
      case Syntax::Lambda:
        text(code.text().empty() ? "lambda: " : "lambda " + code.text() + ": ");
        return write(code[0]);
      case Syntax::Generator:
        return generator(code);
      case Syntax::Str:
        text(token(code));
        if (code.text().size() > shortest_split_text)
          line.back().stretches = stretches_of(code.text());
        return;
      default:
        return text(token(code));
    }
  }

  static std::string token(const Code& code) {
    switch (code.kind()) {
      case Syntax::None:
        return "None";
      case Syntax::Bool:
        return code.integer() != 0 ? "True" : "False";
      case Syntax::Int:
        return std::to_string(code.integer());
      case Syntax::Float:
        return spell_float(code.real());
      case Syntax::Str:
      case Syntax::Bytes:
        return quote(code.text(), code.kind() == Syntax::Bytes);
      case Syntax::Pattern:
        return quote_pattern(code.text());
      case Syntax::Result:
        return "result";
      case Syntax::Argument:
        return "arg" + std::to_string(code.integer());
      case Syntax::Hole:
      case Syntax::Earlier:
      case Syntax::Double:
      case Syntax::Cell:
        return "_" + std::to_string(code.integer());
      default:
        return code.text();
    }
  }

  // Of a compound statement, only the header.
  void statement(const Code& code) {
    switch (code.kind()) {
      case Syntax::Assign:
        target(code[0]);
        if (code.parts().size() > 2) text(": " + print(code[2]));
        if (code[1]) text(" = ");
        return write(code[1]);
      case Syntax::With:
        text("with ");
        write(code[0]);
        return text(code[1] ? " as " + print(code[1]) + ":" : ":");
      case Syntax::For:
        text("for ");
        target(code[0]);
        text(" in ");
        write(code[1]);
        return text(":");
      case Syntax::Function:
      case Syntax::Class:
        text((code.kind() == Syntax::Class ? "class " : "def ") + code.text());
        if (code.kind() == Syntax::Function || !code[0].parts().empty())
          bracket("(", code[0].parts(), ")");
        return text(":");
      case Syntax::Block:
        return;
      case Syntax::Pass:
        return text("pass");
      default:
        text(code.kind() == Syntax::Delete   ? "del "
             : code.kind() == Syntax::Assert ? "assert "
             : code.kind() == Syntax::Return ? "return "
             : code.kind() == Syntax::Raise  ? "raise "
                                             : "@");
        return write(code[0]);
    }
  }
};

bool has_room(std::string_view text, int indent) {
  const auto starts_character = [](unsigned char c) { return (c & 0xc0U) != 0x80; };
  return indent + std::ranges::count_if(text, starts_character) <= line_width;
}

std::string indented(const std::string& text, int indent) {
  return std::string(indent, ' ') + text + "\n";
}

// The place of the last bracket with something in it, or the line's size.
std::size_t last_bracket(const Line& line) {
  for (std::size_t i = line.size(); i-- > 0;) {
    if (!line[i].items.empty()) return i;
  }
  return line.size();
}

std::string up_to_bracket(const Line& line, std::size_t at) {
  return flat(std::span(line).first(at)) + line[at].text;
}

// For a line with no bracket to break at.
std::string split_text(const Line& line, int indent) {
  const auto text =
      std::ranges::find_if(line, [](const Piece& piece) { return piece.stretches.size() > 1; });
  if (text == line.end()) return indented(flat(line), indent);
  if (text->is_argument) {  // which needs no parentheses of its own
    std::string lines;
    for (const std::string& stretch : text->stretches) {
      const bool is_last = &stretch == &text->stretches.back();
      lines += indented(stretch + (is_last ? flat({text + 1, line.end()}) : ""), indent);
    }
    return lines;
  }
  std::string lines = indented(flat({line.begin(), text}) + "(", indent);
  for (const std::string& stretch : text->stretches)
    lines += indented(stretch, indent + indent_step);
  return lines + indented(")" + flat({text + 1, line.end()}), indent);
}

// The last bracket, or an earlier one if the line is too long before it.
std::size_t bracket_to_break(const Line& line, int indent) {
  std::size_t at = last_bracket(line);
  for (std::size_t i = at; i-- > 0 && at < line.size();) {
    if (!line[i].items.empty() && !has_room(up_to_bracket(line, at), indent)) at = i;
  }
  return at;
}

std::string explode(const Line& line, int indent) {
  const std::size_t at = bracket_to_break(line, indent);
  const std::string whole = flat(line);
  if (has_room(whole, indent)) return indented(whole, indent);
  if (at == line.size()) return split_text(line, indent);
  std::string text = indented(up_to_bracket(line, at), indent);
  for (Line item : line[at].items) {
    item.push_back({","});
    text += explode(item, indent + indent_step);
  }
  Line rest(line.begin() + static_cast<std::ptrdiff_t>(at), line.end());
  rest[0] = {line[at].close};
  return text + (at == last_bracket(line) ? indented(flat(rest), indent) : explode(rest, indent));
}

std::string in_parentheses(const std::string& head, const std::string& body, int indent) {
  return indented(head + "(", indent) + body + indented(")", indent);
}

std::string long_assertion(const Code& claim, int indent) {
  const int inner = indent + indent_step;
  const bool has_sides = claim.kind() == Syntax::Binary && is_comparison(claim);
  if (fits(claim, inner) || !has_sides) {
    return in_parentheses("assert ", explode(LineWriter(claim).line, inner), indent);
  }
  const auto side = [](const Code& code) {
    return precedence_of(code) > Comparison ? LineWriter(code).line
                                            : Line{{"(" + print(code) + ")"}};
  };
  Line right = side(claim[1]);
  right.insert(right.begin(), {claim.text() + " "});
  return in_parentheses("assert ", explode(side(claim[0]), inner) + explode(right, inner), indent);
}

std::string lay_out_line(const Code& statement, int indent) {
  const Line line = LineWriter(statement).line;
  if (has_room(flat(line), indent)) return indented(flat(line), indent);
  const std::size_t at = last_bracket(line);
  const int inner = indent + indent_step;
  if (statement.kind() == Syntax::Assert &&
      (at + 1 != line.size() || !has_room(up_to_bracket(line, at), indent))) {
    return long_assertion(statement[0], indent);
  }
  if (statement.kind() == Syntax::Assign && statement.parts().size() == 2 && at == line.size() &&
      fits(statement[1], inner)) {
    return in_parentheses(print(statement[0]) + " = ", indented(print(statement[1]), inner),
                          indent);
  }
  return explode(line, indent);
}

const Code* block_of(const Code& statement) {
  if (statement.kind() == Syntax::Block) return &statement;
  return statement.kind() >= Syntax::With ? &statement[statement.parts().size() - 1] : nullptr;
}

}  // namespace

std::string print(const Code& code) {
  std::string text = flat(LineWriter(code).line);
  if (const Code* block = block_of(code)) {
    for (const Code& statement : block->parts()) {
      text += (text.empty()                          ? ""
               : &statement == block->parts().data() ? " "
                                                     : "; ") +
              print(statement);
    }
  }
  return text;
}

bool fits(const Code& code, int indent) { return has_room(print(code), indent); }

std::string lay_out(const Code& statement, int indent) {
  const Code* block = block_of(statement);
  if (block == nullptr) return lay_out_line(statement, indent);
  const bool has_header = block != &statement;
  std::string text = has_header ? lay_out_line(statement, indent) : "";
  Syntax previous = Syntax::Omitted;
  for (const Code& inner : block->parts()) {
    const bool is_first_method = statement.kind() == Syntax::Class && previous == Syntax::Assign &&
                                 inner.kind() != Syntax::Assign;
    if (previous == Syntax::Function || is_first_method) text += "\n";
    text += lay_out(inner, has_header ? indent + indent_step : indent);
    previous = inner.kind();
  }
  return text;
}

std::string lay_out_item(const Code& item, int indent) {
  Line line = LineWriter(item).line;
  line.push_back({","});
  return explode(line, indent);
}

bool is_primary(const Code& code) { return precedence_of(code) == Primary; }

bool is_comparison(const Code& code) { return precedence_of(code) == Comparison; }

}  // namespace gen_tests
