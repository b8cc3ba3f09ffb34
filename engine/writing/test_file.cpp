#include "engine/writing/test_file.h"

#include <algorithm>

#include "engine/writing/draft.h"
#include "engine/writing/names.h"
#include "engine/writing/printer.h"
#include "engine/writing/tokens.h"

namespace gen_tests {
namespace {

constexpr int indent = indent_step;
constexpr std::size_t most_columns = 5;
constexpr int fewest_sharing = 4;

// Cases that differ only in their cells, written as one function.
struct Table {
  std::vector<std::size_t> cases;
  std::vector<Draft> drafts;
  Code decorator;

  std::vector<std::size_t> varying_cells() const {
    std::vector<std::size_t> varying;
    for (std::size_t i = 0; i < drafts[0].cells.size(); ++i) {
      const auto differs = [&](const Draft& d) {
        return d.cells[i].value != drafts[0].cells[i].value;
      };
      if (std::ranges::any_of(drafts, differs)) varying.push_back(i);
    }
    return varying;
  }
};

Code from_pytest(const std::string& name) { return Code::module("pytest").dot(name); }

Code function_header(const std::string& name, const std::vector<std::string>& parameters) {
  std::vector<Code> names;
  std::ranges::transform(parameters, std::back_inserter(names), Code::name);
  return {Syntax::Function, name, {Code::of(Syntax::Tuple, names), Code::of(Syntax::Block)}};
}

Code with_result(const Code& check, const Code& result) {
  return check.rewrite([&](const Code& part) {
    return part.kind() == Syntax::Result ? std::optional(result) : std::nullopt;
  });
}

int uses_of_result(const Code& check) {
  int uses = check.kind() == Syntax::Result ? 1 : 0;
  for (const Code& part : check.parts()) uses += uses_of_result(part);
  return uses;
}

class FileWriter {
 public:
  FileWriter(const Catalog& catalog, std::vector<const Case*> cases, const FileContext& context)
      : catalog_(catalog),
        cases_(std::move(cases)),
        context_(context),
        imports_(context, catalog.helpers) {}

  TestFile run(const std::string& docstring, const std::vector<Code>& decorators) {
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
    for (const auto& [line, reset] : file_.reset_at_line) file.reset_at_line[line + offset] = reset;
    return file;
  }

 private:
  std::vector<Table> tabulate(const std::vector<Code>& decorators) const {
    std::vector<Table> tables;
    std::map<Code, std::size_t> table_of;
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
      tables.push_back({{i}, {std::move(draft)}, decorators.empty() ? Code() : decorators[i]});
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

  void emit_decorator(const Code& decorator) {
    emit(lay_out(Code::of(Syntax::Decorator, {imports_.resolve(decorator)}), 0));
  }

  void write_fixture() {
    std::map<std::string, Code> resets;  // in the order of their text
    for (const Code& reset : context_.resets) resets[print(reset)] = reset;
    for (const Case* test : cases_) {
      for (const Code& reset : test->trace.resets) {
        if (!test->is_dropped) resets[print(reset)] = reset;
      }
    }
    if (resets.empty()) return;
    std::set<std::string> fixtures;
    for (const auto& [text, reset] : resets) imports_.resolve(reset, fixtures);
    emit("\n\n");
    emit_decorator(
        from_pytest("fixture").call({Code::keyword("autouse", Code::numbered(Syntax::Bool, 1))}));
    emit(lay_out(function_header("isolated", {fixtures.begin(), fixtures.end()}), 0));
    emit("    \"\"\"Keep each test apart from the machine and from the other tests.\"\"\"\n");
    for (const auto& [text, reset] : resets) {
      int number = lines_;
      emit(lay_out(imports_.resolve(reset), indent));
      while (number < lines_) file_.reset_at_line[++number] = reset;
    }
  }

  // An object that several tests start by building becomes a fixture.
  void write_shared_setups() {
    std::map<std::string, std::pair<int, Code>> commonest;
    for (const auto& [line, count] : first_lines_) {
      auto& best = commonest[line[0].text()];
      if (count >= fewest_sharing && context_.earlier_tests.empty())
        best = std::max(best, {count, line});
    }
    for (const auto& [name, best] : commonest) {
      const Code& line = best.second;
      if (!line) continue;
      shared_setups_.insert(line);
      emit("\n\n");
      emit_decorator(from_pytest("fixture"));
      emit(lay_out(function_header(name, {}), 0));
      emit(lay_out(Code::of(Syntax::Return, {line[1]}), indent));
    }
  }

  // Takes the draft's first line away if a fixture does it, and gives that fixture's name.
  std::string take_shared_setup(Draft& draft, const std::map<std::size_t, std::string>& columns) {
    if (draft.arrange.empty() || !columns.empty()) return "";
    const Code line = draft.arrange[0];
    if (line.kind() != Syntax::Assign || line[0].kind() != Syntax::Name ||
        !draft.names.contains(line[0].text()) || line[1].kind() != Syntax::Call) {
      return "";
    }
    ++first_lines_[line];
    if (!shared_setups_.contains(line)) return "";
    draft.arrange.erase(draft.arrange.begin());
    return line[0].text();
  }

  // Writes the `parametrize` decorator, and returns the name of each varying cell.
  std::map<std::size_t, std::string> write_rows(const Table& table) {
    std::map<std::size_t, std::string> columns;
    std::vector<Code> heads;
    std::set<std::string> taken = table.drafts[0].names;
    for (const std::size_t cell : table.varying_cells()) {
      const std::string& name = table.drafts[0].cells[cell].name;
      columns[cell] = numbered_name(imports_.is_taken(name) ? name + "_value" : name, taken);
      heads.push_back(Code::of_text(columns[cell]));
    }
    if (columns.empty()) return columns;
    emit("@" + print(imports_.resolve(from_pytest("mark").dot("parametrize"))) + "(\n");
    emit(lay_out_item(heads.size() == 1 ? heads[0] : Code::of(Syntax::Tuple, heads), indent));
    emit("    [\n");
    std::set<std::string> ids;
    for (std::size_t row = 0; row < table.cases.size(); ++row) {
      std::vector<Code> items;
      for (const auto& [cell, name] : columns) items.push_back(table.drafts[row].cells[cell].value);
      const std::string id = distinct_name(catalog_, *cases_[table.cases[row]], "", ids);
      items.push_back(Code::keyword("id", Code::of_text(id)));
      emit(lay_out_item(imports_.resolve(from_pytest("param").call(items)), 2 * indent));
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
    if (table.decorator) emit_decorator(table.decorator);
    const std::map<std::size_t, std::string> columns = write_rows(table);
    Draft draft = table.drafts[0];
    std::set<std::string> fixtures;
    for (const auto& [cell, name] : columns) draft.cells[cell].value = Code::name(name);
    const auto fill = [&](Code& code) { code = imports_.resolve(draft.filled(code), fixtures); };
    std::ranges::for_each(draft.arrange, fill);
    fill(draft.action);
    std::ranges::for_each(draft.contexts, fill, &Check::code);
    std::ranges::for_each(draft.checks, fill, &Check::code);

    if (std::string shared = take_shared_setup(draft, columns); !shared.empty()) {
      fixtures.insert(std::move(shared));
    }
    std::vector<std::string> parameters(fixtures.begin(), fixtures.end());
    for (const auto& [cell, name] : columns) parameters.push_back(name);
    const std::string name = name_of(table);
    file_.rows[name] = table.cases;
    emit(lay_out(function_header(name, parameters), 0));
    write_body(draft);
  }

  // A lone check reads best with the call inside it.
  static Code inlined_check(const Draft& draft) {
    if (draft.checks.size() != 1 || !draft.contexts.empty() || draft.action.is_statement())
      return {};
    const Code& check = draft.checks[0].code;
    if (uses_of_result(check) != 1) return {};
    const Code is_true =
        Code::binary(Code::of(Syntax::Result), "is", Code::numbered(Syntax::Bool, 1));
    const bool says_it_itself =
        is_comparison(draft.action) && check == Code::of(Syntax::Assert, {is_true});
    const Code line = says_it_itself ? Code::of(Syntax::Assert, {draft.action})
                                     : with_result(check, draft.action);
    return fits(line, indent) ? line : Code();
  }

  void write_body(const Draft& draft) {
    for (const Code& line : draft.arrange) emit(lay_out(line, indent));
    if (const Code line = inlined_check(draft))
      return emit(lay_out(line, indent), draft.checks[0].fact);
    const bool uses_result = std::ranges::any_of(draft.checks, uses_of_result, &Check::code);
    const Code result = Code::name(uses_result ? draft.result_name : "_");
    Code action = draft.action;
    if (!action.is_statement() && (uses_result || action.kind() != Syntax::Call)) {
      action = Code::of(Syntax::Assign, {result, action});
    }
    int depth = indent;
    for (const Check& context : draft.contexts) {
      emit(lay_out(Code::of(Syntax::With, {context.code, {}, Code::of(Syntax::Block)}), depth),
           context.fact);
      depth += indent;
    }
    emit(lay_out(action, depth));
    for (const Check& check : draft.checks)
      emit(lay_out(with_result(check.code, result), indent), check.fact);
  }

  const Catalog& catalog_;
  std::vector<const Case*> cases_;
  const FileContext& context_;
  Imports imports_;
  TestFile file_;
  std::set<std::string> names_;
  std::map<Code, int> first_lines_;
  std::set<Code> shared_setups_;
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
  std::vector<Code> decorators;
  for (const Finding& finding : suite.findings) {
    const Trace& trace = finding.reproducer.trace;
    const Code reason =
        Code::keyword("reason", Code::of_text(finding.kind + " in " + finding.function + ", line " +
                                              std::to_string(finding.line)));
    const Code strict = Code::keyword("strict", Code::numbered(Syntax::Bool, 1));
    const Code mark = from_pytest("mark");
    cases.push_back(&finding.reproducer);
    decorators.push_back(
        trace.outcome == Outcome::Failed
            ? mark.dot("xfail").call({Code::keyword("raises", trace.error), strict, reason})
            : mark.dot("skip").call({reason}));
  }
  return FileWriter(catalog, cases, context)
      .run(docstring("Possible faults", context.module,
                     "Each test makes a call that fails although its input looks valid."),
           decorators);
}

}  // namespace gen_tests
