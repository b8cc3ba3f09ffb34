#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace gen_tests {

// What the writer must know about the place where the file will live.
struct FileContext {
  std::string module;
  std::set<std::string> standard_modules;
  std::set<std::string> reserved_names;    // keywords and built-in names
  std::set<std::string> project_packages;  // top-level names that need `path_setup`
  std::vector<std::string> path_setup;     // marked statements that make the project importable
  std::string guard_module;                // the support file, once `path_setup` has run
  std::string guard;                       // the `with` line under which the project is imported
  std::set<std::string> fixture_lines;     // marked statements that every test needs first
  // If the tests are to join an earlier file: its imports, by module and name, and its tests.
  std::map<std::pair<std::string, std::string>, std::string> earlier_imports;
  std::set<std::string> earlier_tests;
};

// Replaces each mark, given its contents. A mark for which `replace` gives nothing stays.
std::string replace_marks(std::string_view text,
                          const std::function<std::string(std::string_view)>& replace);

// Gives every importable name and helper a spelling that clashes with no other.
class Imports {
 public:
  Imports(const FileContext& context, const std::map<std::string, std::string>& helpers);

  // Fixtures that the text uses are added to `fixtures`.
  std::string resolve(std::string_view marked, std::set<std::string>& fixtures);
  std::string resolve(std::string_view marked);
  bool is_taken(const std::string& name) const;
  bool is_reserved(const std::string& name) const { return context_.reserved_names.contains(name); }

  // The imports, the path set-up, the guard and the helpers.
  std::string preamble();

 private:
  std::string spell(const std::string& module, const std::string& name);
  void use_helper(const std::string& name);
  std::string section(int wanted, int indent) const;
  int section_of(const std::string& module) const;

  const FileContext& context_;
  const std::map<std::string, std::string>& helpers_;
  std::map<std::pair<std::string, std::string>, std::string> spellings_;
  std::set<std::string> taken_;
  std::set<std::string> used_helpers_;
  std::string helper_text_;
  std::vector<std::string> loads_;  // helpers that import a module, and so need the guard
};

}  // namespace gen_tests
