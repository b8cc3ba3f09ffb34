#include "engine/writing/imports.h"

#include <algorithm>
#include <cctype>
#include <vector>

#include "engine/writing/layout.h"

namespace gen_tests {
namespace {

enum Section { Standard, ThirdParty, Project };

std::string top_of(const std::string& module) { return module.substr(0, module.find('.')); }

// isort's order: constants, classes, then the rest, each without regard to case.
std::pair<int, std::string> import_order(const std::string& import) {
  std::string name = import.substr(0, import.find(' '));
  const bool has_lower = std::ranges::any_of(name, [](unsigned char c) { return std::islower(c); });
  const bool has_upper = std::ranges::any_of(name, [](unsigned char c) { return std::isupper(c); });
  int group = std::isupper(static_cast<unsigned char>(name[0])) != 0 ? 1 : 2;
  if (name.size() > 1 && has_upper && !has_lower) group = 0;
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return {group, name};
}

std::string from_import(const std::string& module, std::vector<std::string> names, int indent) {
  std::ranges::stable_sort(names, {}, import_order);
  const std::string margin(indent, ' ');
  const std::string head = margin + "from " + module + " import ";
  std::string flat;
  std::string tall;
  for (const std::string& name : names) {
    flat += (flat.empty() ? "" : ", ") + name;
    tall += margin + "    " + name + ",\n";
  }
  return fits(head + flat, 0) ? head + flat + "\n" : head + "(\n" + tall + margin + ")\n";
}

}  // namespace

std::string replace_marks(std::string_view text,
                          const std::function<std::string(std::string_view)>& replace) {
  std::string result;
  for (;;) {
    const std::size_t open = text.find('\1');
    const std::size_t close = text.find('\2', open);
    if (close == std::string_view::npos) return result += text;
    const std::string replacement = replace(text.substr(open + 1, close - open - 1));
    result += text.substr(0, replacement.empty() ? close + 1 : open);
    result += replacement;
    text.remove_prefix(close + 1);
  }
}

Imports::Imports(const FileContext& context, const std::map<std::string, std::string>& helpers)
    : context_(context), helpers_(helpers), spellings_(context.earlier_imports) {
  for (const auto& [origin, spelling] : spellings_) taken_.insert(top_of(spelling));
}

bool Imports::is_taken(const std::string& name) const {
  return taken_.contains(name) || is_reserved(name);
}

std::string Imports::spell(const std::string& module, const std::string& name) {
  const auto [entry, is_new] = spellings_.try_emplace({module, name});
  if (!is_new) return entry->second;
  std::string spelling = name.empty() ? module : name;
  if (name.empty() && module == "numpy") spelling = "np";
  if (name.empty() && module == "pandas") spelling = "pd";
  // pytest would collect an imported `test_x` or `TestX`, and call an imported `setup_module`.
  const bool is_collected = spelling.starts_with("test") || spelling.starts_with("Test") ||
                            spelling.starts_with("setup") || spelling.starts_with("teardown") ||
                            (spelling.starts_with("pytest") && !name.empty());
  const bool shares_package =
      name.empty() && std::ranges::any_of(spellings_, [&](const auto& other) {
        return other.first.second.empty() && top_of(other.second) == top_of(module);
      });
  if (is_collected || (is_taken(top_of(spelling)) && !shares_package)) {
    const std::string leaf = module.substr(module.rfind('.') + 1);
    spelling = name.empty() ? leaf + "_module" : leaf + "_" + name;
    if (is_collected) spelling = "subject_" + (name.empty() ? leaf : name);
    while (is_taken(spelling)) spelling += "_";
  }
  taken_.insert(top_of(spelling));
  return entry->second = spelling;
}

void Imports::use_helper(const std::string& name) {
  const auto helper = helpers_.find(name);
  if (helper == helpers_.end() || !used_helpers_.insert(name).second) return;
  taken_.insert(name);
  const std::string definition = resolve(helper->second);
  if (definition.starts_with(name + " = ")) {
    loads_.push_back(definition);
  } else {
    helper_text_ += "\n\n" + definition + "\n";
  }
}

std::string Imports::resolve(std::string_view marked, std::set<std::string>& fixtures) {
  return replace_marks(marked, [&](std::string_view mark) -> std::string {
    const std::size_t colon = mark.find(':');
    if (mark.starts_with('!') || colon == 0) {
      std::string name(mark.substr(1));
      use_helper(name);
      if (colon != 0) fixtures.insert(name);
      return name;
    }
    if (colon == std::string_view::npos) return {};
    return spell(std::string(mark.substr(0, colon)), std::string(mark.substr(colon + 1)));
  });
}

std::string Imports::resolve(std::string_view marked) {
  std::set<std::string> unused;
  return resolve(marked, unused);
}

int Imports::section_of(const std::string& module) const {
  if (context_.project_packages.contains(top_of(module))) return Project;
  return context_.standard_modules.contains(top_of(module)) ? Standard : ThirdParty;
}

std::string Imports::section(int wanted, int indent) const {
  std::string text;
  std::map<std::string, std::vector<std::string>> names;
  std::map<std::string, std::vector<std::string>> renamed;
  for (const auto& [origin, spelling] : spellings_) {
    const auto& [module, name] = origin;
    if (section_of(module) != wanted) continue;
    const std::string alias = spelling == (name.empty() ? module : name) ? "" : " as " + spelling;
    if (name.empty()) {
      text += std::string(indent, ' ') + "import " + module + alias + "\n";
    } else {
      names[module];
      (alias.empty() ? names : renamed)[module].push_back(name + alias);
    }
  }
  for (const auto& [module, plain] : names) {
    if (!plain.empty()) text += from_import(module, plain, indent);
    for (const std::string& name : renamed[module]) text += from_import(module, {name}, indent);
  }
  return text;
}

std::string Imports::preamble() {
  std::string setup;
  for (const std::string& line : context_.path_setup) setup += lay_out(resolve(line), 0);
  constexpr int indent = 4;
  std::string guarded = section(Project, indent);
  if (!guarded.empty() && !loads_.empty()) guarded += "\n";
  for (const std::string& line : loads_) guarded += lay_out(line, indent);
  if (guarded.empty()) guarded = lay_out("pass", indent);
  std::string text;
  for (const std::string& part :
       {section(Standard, 0), section(ThirdParty, 0), setup,
        "import " + context_.guard_module + "\n", lay_out(context_.guard, 0) + guarded}) {
    if (!part.empty()) text += "\n" + part;
  }
  return text + helper_text_;
}

}  // namespace gen_tests
