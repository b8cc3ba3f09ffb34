#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/model/catalog.h"

namespace gen_tests {

// What the writer must know about the place where the file will live.
struct FileContext {
  std::string module;
  std::set<std::string> standard_modules;
  std::set<std::string> reserved_names;        // keywords and built-in names
  std::set<std::string> project_packages;      // top-level names that need `path_setup`
  std::map<std::string, std::string> aliases;  // the customary ones, by module
  std::vector<Code> path_setup;  // statements that make the project and the support file importable
  Code guard;                    // the context manager under which the project is imported
  std::set<Code> resets;         // statements that every test needs first
  // If the tests are to join an earlier file: its imports, by module and name, and its tests.
  std::map<std::pair<std::string, std::string>, std::string> earlier_imports;
  std::set<std::string> earlier_tests;
  std::set<std::string> earlier_helpers;  // which it defines itself
};

inline const std::string support_module = "gen_tests_support";

inline Code from_support(std::string helper) {
  return {Syntax::Import, std::move(helper), {Code::module(support_module)}};
}

// Gives every importable name and helper a spelling that clashes with no other.
class Imports {
 public:
  Imports(const FileContext& context, const Catalog& catalog);

  // Turns references into names. Fixtures that the code uses are added to `fixtures`.
  Code resolve(const Code& code, std::set<std::string>& fixtures);
  Code resolve(const Code& code);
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
  const Helpers& helpers_;
  std::set<std::string> members_;  // the names of what is tested, and of its instances
  std::map<std::pair<std::string, std::string>, std::string> spellings_;
  std::set<std::string> taken_;
  std::set<std::string> used_helpers_;
  std::string helper_text_;
  std::vector<Code> loads_;  // helpers that import a module, and so need the guard
};

}  // namespace gen_tests
