#include "engine/writing/draft.h"

#include <algorithm>
#include <cctype>

#include "engine/writing/layout.h"
#include "engine/writing/literal.h"

namespace gen_tests {
namespace {

constexpr auto npos = std::string::npos;
constexpr std::size_t longest_operand = 30;

std::string mark(const std::string& contents) { return "\1" + contents + "\2"; }

bool is_identifier(const std::string& text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::ranges::all_of(text, [](unsigned char c) { return std::isalnum(c) || c == '_'; });
}

std::string wrapped(const std::string& call, Wrap wrap) {
  switch (wrap) {
    case Wrap::List:
      return call.starts_with("iter(") && find_outside_brackets(call, ".") == npos
                 ? "list" + call.substr(4)
                 : "list(" + call + ")";
    case Wrap::Prefix:
      return "list(\1itertools:\2.islice(" + call + ", " + std::to_string(iterator_prefix) + "))";
    case Wrap::Await:
      return "\1asyncio:\2.run(" + call + ")";
    case Wrap::AsyncList:
      return "\1asyncio:\2.run(\1:first_items\2(" + call + "))";
    default:
      return call;
  }
}

class Drafter {
 public:
  Drafter(const Catalog& catalog, const Case& test, const Imports& imports)
      : catalog_(catalog), case_(test), imports_(imports), variables_(test.test.size()) {}

  Draft run() {
    const Test& test = case_.test;
    for (std::size_t i = 0; i + 1 < test.size(); ++i) arrange(i);
    const Callable& last = catalog_.callable_of(test.back());
    draft_.action = statement(test.size() - 1);
    draft_.action_is_statement = last.form == Form::Statement || last.form == Form::With;
    const bool is_object = test.back().type != no_index && !last.has_receiver;
    draft_.result_name = new_name(is_object ? name_for(test.back()) : "result");
    if (last.form == Form::With) {
      draft_.action = with_block(draft_.action, mentions("$result") ? draft_.result_name : "");
    }
    for (int i = 0; i < std::ssize(case_.trace.facts); ++i) add_fact(i);
    return std::move(draft_);
  }

  std::map<std::string, std::string> arguments() {
    const Test& test = case_.test;
    for (std::size_t i = 0; i + 1 < test.size(); ++i)
      variables_[i] = write_call(test[i], false, false);
    std::map<std::string, std::string> sources;
    const Callable& callable = catalog_.callable_of(test.back());
    for (const Argument& argument : bind_arguments(callable, test.back())) {
      sources[callable.parameters[argument.parameter].name] = write(*argument.value);
    }
    return sources;
  }

 private:
  bool mentions(const std::string& variable) const {
    return std::ranges::any_of(case_.trace.facts, [&](const Fact& fact) {
      return fact.text.find(mark(variable)) != npos;
    });
  }

  std::string new_name(std::string wanted) {
    wanted.erase(0, std::min(wanted.find_first_not_of('_'), wanted.size()));
    if (!is_identifier(wanted) || wanted == "l" || wanted == "O" || wanted == "I") wanted = "value";
    const auto is_free = [&](const std::string& name) {
      return !imports_.is_taken(name) && !draft_.names.contains(name);
    };
    std::string name = wanted;
    if (!is_free(name)) name = (imports_.is_taken(name) ? "the_" : "other_") + wanted;
    for (int number = 3; !is_free(name); ++number) name = wanted + "_" + std::to_string(number);
    draft_.names.insert(name);
    return name;
  }

  std::string name_for(const Value& call) const {
    const std::string& own = catalog_.callable_of(call).variable;
    if (!own.empty()) return own;
    return call.type == no_index ? "value" : catalog_.types[call.type].variable;
  }

  static std::string with_block(const std::string& manager, const std::string& name) {
    return "with " + manager + (name.empty() ? "" : " as " + name) + ":\n    pass";
  }

  void arrange(std::size_t index) {
    bool is_used = mentions("$s" + std::to_string(index));
    for (const Value& later : case_.test) {
      for_written_values(later, [&](const Value& part) {
        is_used |= part.kind == Kind::Ref && part.statement() == index;
      });
    }
    const Value& call = case_.test[index];
    const Form form = catalog_.callable_of(call).form;
    const std::string source = statement(index);
    if (form == Form::Statement) {
      variables_[index] = "None";
      draft_.arrange.push_back(source);
      return;
    }
    if (is_used) variables_[index] = new_name(name_for(call));
    if (form == Form::With) {
      draft_.arrange.push_back(with_block(source, variables_[index]));
    } else {
      const bool looks_useless = form == Form::Expression && !source.ends_with(')');
      const std::string name = is_used ? variables_[index] : looks_useless ? "_" : "";
      draft_.arrange.push_back(name.empty() ? source : name + " = " + source);
    }
  }

  template <class Visit>
  void for_written_values(const Value& value, const Visit& visit) const {
    visit(value);
    if (value.kind == Kind::Call) {
      for (const Argument& argument : bind_arguments(catalog_.callable_of(value), value)) {
        for_written_values(*argument.value, visit);
      }
    } else {
      for (const Value& item : value.items) for_written_values(item, visit);
    }
  }

  std::string statement(std::size_t index) {
    const std::vector<StatementResult>& results = case_.trace.results;
    const std::string call = write_call(case_.test[index], true, index + 1 == case_.test.size());
    return wrapped(call, index < results.size() ? results[index].wrap : Wrap::None);
  }

  std::string write(const Value& value) {
    return literal(value, [&](const Value& other) {
      return other.kind == Kind::Ref ? variables_[other.statement()]
                                     : write_call(other, false, false);
    });
  }

  // A table is built when tests are collected, so it must not run the code under test.
  bool can_be_a_cell(const Value& value) const {
    bool is_inert = !value.pinned;
    walk(value, [&](const Value& part) {
      is_inert &= part.kind != Kind::Ref &&
                  (part.kind != Kind::Call || catalog_.callable_of(part).role == Role::Builder);
    });
    return is_inert;
  }

  std::string cell(const std::string& name, const std::string& source) {
    if (source.find("\1!") != npos) return source;  // a table cannot use a fixture
    draft_.cells.push_back({name, source});
    return mark("#" + std::to_string(draft_.cells.size() - 1));
  }

  std::string write_argument(const Callable& callable, const Argument& argument, bool is_last) {
    const Value& value = *argument.value;
    const Parameter& parameter = callable.parameters[argument.parameter];
    std::string source = write(value);
    const std::string variable = "$arg" + std::to_string(argument.parameter);
    const bool is_whole = parameter.passing <= Passing::Keyword;
    const bool is_receiver = callable.has_receiver && argument.parameter == 0;
    const std::string hole = mark("$" + std::to_string(argument.parameter));
    const bool is_template = callable.form >= Form::Expression && callable.role != Role::Setup;
    const bool is_operand = is_template && !is_enclosed(callable.source, hole);
    // Linters object to `a == None`, `a < a` and `getattr(a, "b")`.
    const bool is_repeated =
        is_operand && value.kind == Kind::Ref && !is_receiver && source == receiver_;
    const bool stands_badly =
        (callable.role == Role::Contract && is_operand) ||
        callable.source.starts_with("getattr(") ||
        (is_operand && (source.size() > longest_operand || value.kind <= Kind::Bool ||
                        source.starts_with('-') || as_operand(source) != source));
    const bool is_asserted = is_last && is_whole && mentions(variable);
    if (is_repeated || (value.kind != Kind::Ref && !source.starts_with("lambda") &&
                        (is_receiver || stands_badly || is_asserted))) {
      const int type = is_receiver ? catalog_.slots[parameter.slot].shapes[0].target : no_index;
      const std::string name = new_name(is_repeated   ? "same"
                                        : is_receiver ? catalog_.types[type].variable
                                                      : parameter.name);
      draft_.arrange.push_back(name + " = " +
                               (can_be_a_cell(value) ? cell(name + "_value", source) : source));
      source = name;
    } else if (is_operand) {
      source = as_operand(source);
    }
    if (is_receiver) receiver_ = source;
    if (is_last && is_whole) arguments_[variable] = source;
    const bool is_variable = draft_.names.contains(source);
    return can_be_a_cell(value) && !is_variable ? cell(parameter.name, source) : source;
  }

  std::string write_call(const Value& call, bool is_statement, bool is_last) {
    const Callable& callable = catalog_.callable_of(call);
    const std::vector<Argument> arguments = bind_arguments(callable, call);
    std::vector<std::string> sources;
    sources.reserve(arguments.size());
    for (const Argument& argument : arguments) {
      sources.push_back(is_statement ? write_argument(callable, argument, is_last)
                                     : write(*argument.value));
    }
    if (callable.form == Form::With) return sources[0];
    if (callable.form >= Form::Expression) {
      return replace_marks(callable.source, [&](std::string_view hole) {
        if (!hole.starts_with('$')) return std::string();
        const std::string& source = sources[std::stoul(std::string(hole.substr(1)))];
        const bool is_ready = is_statement || callable.role == Role::Builder ||
                              is_enclosed(callable.source, mark(std::string(hole)));
        return is_ready ? source : as_operand(source);
      });
    }
    const bool is_method = callable.form == Form::Method;
    std::string list;
    for (std::size_t i = is_method ? 1 : 0; i < arguments.size(); ++i) {
      if (!list.empty()) list += ", ";
      const std::string* keyword = arguments[i].keyword;
      const bool is_free_form =
          callable.parameters[arguments[i].parameter].passing > Passing::Keyword;
      if (keyword == nullptr) {
        list += sources[i];
      } else if (is_free_form && (!is_identifier(*keyword) || imports_.is_reserved(*keyword))) {
        list += "**{" + quote(*keyword) + ": " + sources[i] + "}";
      } else {
        list += *keyword + "=" + sources[i];
      }
    }
    if (callable.source == "__call__") return as_operand(sources[0]) + "(" + list + ")";
    return (is_method ? as_operand(sources[0]) + "." : "") + callable.source + "(" + list + ")";
  }

  void add_fact(int index) {
    const Fact& fact = case_.trace.facts[index];
    if (fact.kind == FactKind::Effect) return;
    std::string source = replace_marks(fact.text, [&](std::string_view name) {
      if (name.starts_with("$s")) return variables_.at(std::stoul(std::string(name.substr(2))));
      return name.starts_with("$arg") ? arguments_[std::string(name)] : std::string();
    });
    if (fact.kind == FactKind::Context) {
      draft_.contexts.push_back({source, index});
      return;
    }
    const std::size_t sign =
        std::min(find_outside_brackets(source, " == "), find_outside_brackets(source, " is "));
    if (sign != npos && source.find("\1$", sign) == npos && source.find(" is not ") != sign &&
        !draft_.names.contains(source.substr(sign + 4))) {
      const std::size_t dot = fact.subject.rfind('.');
      const std::string field = dot == npos ? "" : fact.subject.substr(dot + 1);
      const std::string name = is_identifier(field) ? "expected_" + field : "expected";
      source = source.substr(0, sign + 4) + cell(name, source.substr(sign + 4));
    }
    draft_.checks.push_back({source, index});
  }

  const Catalog& catalog_;
  const Case& case_;
  const Imports& imports_;
  Draft draft_;
  std::vector<std::string> variables_;
  std::map<std::string, std::string> arguments_;
  std::string receiver_;
};

}  // namespace

std::string as_operand(const std::string& source) {
  return find_outside_brackets(source, " ") == npos ? source : "(" + source + ")";
}

bool is_enclosed(const std::string& source, std::string_view hole) {
  const std::size_t at = source.find(hole);
  if (at == npos || at == 0) return false;
  const std::string_view before = std::string_view(source).substr(0, at);
  const std::string_view after = std::string_view(source).substr(at + hole.size());
  if (after.empty()) return before.ends_with(" = ");
  return (before.ends_with(", ") || std::string_view("([=").find(before.back()) != npos) &&
         std::string_view(")],").find(after[0]) != npos;
}

std::string Draft::outline() const {
  std::string text = action;
  for (const std::string& line : arrange) text += "\n" + line;
  for (const auto* group : {&contexts, &checks}) {
    for (const Check& check : *group) text += "\n" + std::to_string(check.fact) + check.source;
  }
  return text;
}

std::string call_line(const Catalog& catalog, const Case& test) {
  const FileContext nowhere;
  const Draft draft = draft_of(catalog, test, Imports(nowhere, catalog.helpers));
  std::string line;
  for (const std::string& step : draft.arrange) line += step + "; ";
  return replace_marks(line + draft.action, [&](std::string_view name) {
    return name.starts_with('#') ? draft.cells[std::stoul(std::string(name.substr(1)))].source : "";
  });
}

std::map<std::string, std::string> argument_sources(const Catalog& catalog, const Test& test) {
  const FileContext nowhere;
  return Drafter(catalog, Case{test}, Imports(nowhere, catalog.helpers)).arguments();
}

Draft draft_of(const Catalog& catalog, const Case& test, const Imports& imports) {
  return Drafter(catalog, test, imports).run();
}

}  // namespace gen_tests
