#include "engine/writing/test_file.h"

#include <algorithm>

#include "engine/writing/draft.h"
#include "engine/writing/layout.h"
#include "engine/writing/literal.h"
#include "engine/writing/names.h"

namespace gen_tests {
namespace {

constexpr auto npos = std::string::npos;
constexpr int indent = 4;
constexpr std::size_t most_columns = 5;
constexpr int fewest_sharing = 4;
constexpr std::string_view result_mark = "\1$result\2";

// Cases that differ only in their cells, written as one function.
struct Table {
  std::vector<std::size_t> cases;
  std::vector<Draft> drafts;
  std::string decorator;

  std::vector<std::size_t> varying_cells() const {
    std::vector<std::size_t> varying;
    for (std::size_t i = 0; i < drafts[0].cells.size(); ++i) {
      const auto differs = [&](const Draft& d) {
        return d.cells[i].source != drafts[0].cells[i].source;
      };
      if (std::ranges::any_of(drafts, differs)) varying.push_back(i);
    }
    return varying;
  }
};

template <class Items>
std::string join(const Items& items) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : ", ") + item;
  return text;
}

class FileWriter {
 public:
  FileWriter(const Catalog& catalog, std::vector<const Case*> cases, const FileContext& context)
      : catalog_(catalog),
        cases_(std::move(cases)),
        context_(context),
        imports_(context, catalog.helpers) {}

  TestFile run(const std::string& docstring, const std::vector<std::string>& decorators) {
    // Variables must avoid every imported name, so a first pass only collects those. The second
    // counts the set-up that tests share.
    for (int pass = 0; pass < 3; ++pass) {
      if (pass == 1) first_lines_.clear();
      file_ = {};
      names_ = context_.earlier_tests;
      lines_ = 0;
      write_fixture();
      write_shared_setups();
      for (const Table& table : tabulate(decorators)) write_function(table);
    }
    if (file_.rows.empty()) return {};
    const std::string head = docstring + imports_.preamble();
    const auto offset = static_cast<int>(std::ranges::count(head, '\n'));
    TestFile file{head + file_.text, file_.rows};
    for (const auto& [line, fact] : file_.fact_at_line) file.fact_at_line[line + offset] = fact;
    for (const auto& [line, text] : file_.effect_at_line) file.effect_at_line[line + offset] = text;
    return file;
  }

 private:
  std::vector<Table> tabulate(const std::vector<std::string>& decorators) const {
    std::vector<Table> tables;
    std::map<std::string, std::size_t> table_of;
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      if (cases_[i]->is_dropped) continue;
      Draft draft = draft_of(catalog_, *cases_[i], imports_);
      const auto known = table_of.find(draft.outline());
      if (known != table_of.end() && decorators.empty()) {
        Table& table = tables[known->second];
        table.drafts.push_back(draft);
        const std::size_t columns = table.varying_cells().size();
        if (columns > 0 && columns <= most_columns) {
          table.cases.push_back(i);
          continue;
        }
        table.drafts.pop_back();
        if (columns == 0) continue;
      }
      table_of[draft.outline()] = tables.size();
      tables.push_back({{i}, {std::move(draft)}, decorators.empty() ? "" : decorators[i]});
    }
    return tables;
  }

  void emit(const std::string& text, int fact = no_index) {
    file_.text += text;
    for (auto n = std::ranges::count(text, '\n'); n > 0; --n) {
      ++lines_;
      if (fact != no_index) file_.fact_at_line[lines_] = fact;
    }
  }

  static std::string block(const std::string& source, int depth) {
    const std::size_t newline = source.find('\n');
    if (newline == npos) return lay_out(source, depth);
    return lay_out(source.substr(0, newline), depth) + lay_out(source.substr(newline + 1), depth);
  }

  void write_fixture() {
    std::set<std::string> lines = context_.fixture_lines;
    for (const Case* test : cases_) {
      for (const Fact& fact : test->trace.facts) {
        if (fact.kind == FactKind::Effect && !test->is_dropped) lines.insert(fact.text);
      }
    }
    if (lines.empty()) return;
    std::set<std::string> fixtures;
    for (const std::string& line : lines) imports_.resolve(line, fixtures);
    emit("\n\n" + imports_.resolve("@\1pytest:\2.fixture(autouse=True)\n"));
    emit(lay_out("def isolated(" + join(fixtures) + "):", 0));
    emit("    \"\"\"Keep each test apart from the machine and from the other tests.\"\"\"\n");
    for (const std::string& line : lines) {
      int number = lines_;
      emit(lay_out(imports_.resolve(line), indent));
      while (number < lines_) file_.effect_at_line[++number] = line;
    }
  }

  // An object that several tests start by building becomes a fixture.
  void write_shared_setups() {
    std::map<std::string, std::pair<int, std::string>> commonest;
    for (const auto& [line, count] : first_lines_) {
      auto& best = commonest[line.substr(0, line.find(" = "))];
      if (count >= fewest_sharing && context_.earlier_tests.empty())
        best = std::max(best, {count, line});
    }
    for (const auto& [name, best] : commonest) {
      const std::string& line = best.second;
      if (line.empty()) continue;
      shared_setups_.insert(line);
      emit(imports_.resolve("\n\n@\1pytest:\2.fixture\ndef " + name + "():\n"));
      emit(lay_out("return " + line.substr(name.size() + 3), indent));
    }
  }

  // Takes the draft's first line away if a fixture does it, and gives that fixture's name.
  std::string take_shared_setup(Draft& draft, const std::map<std::size_t, std::string>& columns) {
    if (draft.arrange.empty() || !columns.empty()) return "";
    const std::string line = draft.arrange[0];
    std::string name = line.substr(0, line.find(" = "));
    if (!draft.names.contains(name) || !line.ends_with(')')) return "";
    ++first_lines_[line];
    if (!shared_setups_.contains(line)) return "";
    draft.arrange.erase(draft.arrange.begin());
    return name;
  }

  // Writes the `parametrize` decorator, and returns the name of each varying cell.
  std::map<std::size_t, std::string> write_rows(const Table& table) {
    std::map<std::size_t, std::string> columns;
    std::vector<std::string> quoted;
    std::set<std::string> taken = table.drafts[0].names;
    for (const std::size_t cell : table.varying_cells()) {
      const std::string& name = table.drafts[0].cells[cell].name;
      columns[cell] = numbered_name(imports_.is_taken(name) ? name + "_value" : name, taken);
      quoted.push_back(quote(columns[cell]));
    }
    if (columns.empty()) return columns;
    emit(imports_.resolve("@\1pytest:\2.mark.parametrize(\n"));
    emit(lay_out((quoted.size() == 1 ? quoted[0] : "(" + join(quoted) + ")") + ",", indent));
    emit("    [\n");
    std::set<std::string> ids;
    for (std::size_t row = 0; row < table.cases.size(); ++row) {
      std::vector<std::string> items;
      items.reserve(columns.size() + 1);
      for (const auto& [cell, name] : columns)
        items.push_back(table.drafts[row].cells[cell].source);
      items.push_back("id=" + quote(distinct_name(catalog_, *cases_[table.cases[row]], "", ids)));
      emit(lay_out(imports_.resolve("\1pytest:\2.param(" + join(items) + "),"), 2 * indent));
    }
    emit("    ],\n)\n");
    return columns;
  }

  std::string name_of(const Table& table) {
    const Case& first = *cases_[table.cases[0]];
    std::string stem = "test_" + subject_words(catalog_, first);
    if (first.trace.outcome == Outcome::Raised) stem += "_raises";
    if (table.cases.size() == 1) return distinct_name(catalog_, first, stem, names_);
    Case common{first.test};
    for (const std::string& label : first.labels) {
      const auto has_it = [&](std::size_t i) {
        return std::ranges::count(cases_[i]->labels, label) > 0;
      };
      if (names_.contains(stem) && std::ranges::all_of(table.cases, has_it))
        common.labels.push_back(label);
    }
    for (Value& argument : common.test.back().items) {
      if (argument.kind != Kind::Omitted) argument = Value::of_bool(true);  // rows differ in these
    }
    return distinct_name(catalog_, common, stem, names_);
  }

  void write_function(const Table& table) {
    emit("\n\n");
    if (!table.decorator.empty()) emit(lay_out(imports_.resolve(table.decorator), 0));
    const std::map<std::size_t, std::string> columns = write_rows(table);
    Draft draft = table.drafts[0];
    std::set<std::string> fixtures;
    const auto fill = [&](std::string& source) {
      const auto cell_source = [&](std::string_view mark) {
        if (!mark.starts_with('#')) return std::string();
        const std::size_t cell = std::stoul(std::string(mark.substr(1)));
        return columns.contains(cell) ? columns.at(cell) : draft.cells[cell].source;
      };
      source = imports_.resolve(replace_marks(source, cell_source), fixtures);
    };
    std::ranges::for_each(draft.arrange, fill);
    fill(draft.action);
    std::ranges::for_each(draft.contexts, fill, &Check::source);
    std::ranges::for_each(draft.checks, fill, &Check::source);

    if (std::string shared = take_shared_setup(draft, columns); !shared.empty()) {
      fixtures.insert(std::move(shared));
    }
    std::vector<std::string> parameters(fixtures.begin(), fixtures.end());
    for (const auto& [cell, name] : columns) parameters.push_back(name);
    const std::string name = name_of(table);
    file_.rows[name] = table.cases;
    emit(lay_out("def " + name + "(" + join(parameters) + "):", 0));
    write_body(draft);
  }

  static std::string with_result(const std::string& check, const std::string& result) {
    const std::string filled = replace_marks(check, [&](std::string_view) { return result; });
    const bool is_call =
        check.find(".assert_") < check.find('(') || check.find("testing.assert_") < check.find('(');
    return is_call ? filled : "assert " + filled;
  }

  // A lone check reads best with the call inside it.
  static std::string inlined_check(const Draft& draft) {
    if (draft.checks.size() != 1 || !draft.contexts.empty() || draft.action_is_statement) return "";
    const std::string& check = draft.checks[0].source;
    const std::size_t at = check.find(result_mark);
    if (at == npos || check.find(result_mark, at + 1) != npos) return "";
    const std::string operand = as_operand(draft.action);
    const bool is_comparison = std::ranges::any_of(
        std::array{" == ", " != ", " < ", " > ", " <= ", " >= ", " in "},
        [&](const char* sign) { return find_outside_brackets(draft.action, sign) != npos; });
    if (is_comparison && check == std::string(result_mark) + " is True") {
      return fits("assert " + draft.action, indent) ? "assert " + draft.action : "";
    }
    const bool is_arithmetic = !is_comparison && check.starts_with(std::string(result_mark) + " ");
    const std::string line = with_result(
        check, is_arithmetic || is_enclosed(check, result_mark) ? draft.action : operand);
    return fits(line, indent) ? line : "";
  }

  void write_body(const Draft& draft) {
    for (const std::string& line : draft.arrange) emit(block(line, indent));
    if (const std::string line = inlined_check(draft); !line.empty()) {
      emit(lay_out(line, indent), draft.checks[0].fact);
      return;
    }
    const bool uses_result = std::ranges::any_of(
        draft.checks, [](const Check& check) { return check.source.find(result_mark) != npos; });
    std::string action = draft.action;
    if (!draft.action_is_statement) {
      const bool looks_useless = !action.ends_with(')') || as_operand(action) != action;
      if (uses_result || looks_useless)
        action.insert(0, (uses_result ? draft.result_name : "_") + " = ");
    }
    int depth = indent;
    for (const Check& context : draft.contexts) {
      emit(lay_out("with " + context.source + ":", depth), context.fact);
      depth += indent;
    }
    emit(block(action, depth));
    for (const Check& check : draft.checks) {
      emit(lay_out(with_result(check.source, draft.result_name), indent), check.fact);
    }
  }

  const Catalog& catalog_;
  std::vector<const Case*> cases_;
  const FileContext& context_;
  Imports imports_;
  TestFile file_;
  std::set<std::string> names_;
  std::map<std::string, int> first_lines_;
  std::set<std::string> shared_setups_;
  int lines_ = 0;
};

std::string docstring(const std::string& title, const std::string& module,
                      const std::string& body) {
  const std::string name = quote(module);
  return "\"\"\"" + title + " for `" + name.substr(1, name.size() - 2) +
         "`, written by gen-tests.\n\n" + body + "\n\"\"\"\n";
}

}  // namespace

TestFile write_tests(const Catalog& catalog, const Suite& suite, const FileContext& context) {
  std::vector<const Case*> cases;
  cases.reserve(suite.cases.size());
  for (const Case& test : suite.cases) cases.push_back(&test);
  return FileWriter(catalog, cases, context)
      .run(docstring("Regression tests", context.module,
                     "They record what the code does now, which may not be what it should do."),
           {});
}

TestFile write_findings(const Catalog& catalog, const Suite& suite, const FileContext& context) {
  std::vector<const Case*> cases;
  std::vector<std::string> decorators;
  for (const Finding& finding : suite.findings) {
    const Trace& trace = finding.reproducer.trace;
    const std::string reason = "reason=" + quote(finding.kind + " in " + finding.function +
                                                 ", line " + std::to_string(finding.line));
    cases.push_back(&finding.reproducer);
    decorators.push_back(trace.outcome == Outcome::Failed
                             ? "@\1pytest:\2.mark.xfail(raises=" + trace.error + ", strict=True, " +
                                   reason + ")"
                             : "@\1pytest:\2.mark.skip(" + reason + ")");
  }
  return FileWriter(catalog, cases, context)
      .run(docstring("Possible faults", context.module,
                     "Each test makes a call that fails although its input looks valid."),
           decorators);
}

}  // namespace gen_tests
