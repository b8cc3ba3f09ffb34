#pragma once

#include "engine/finishing/suite.h"
#include "engine/writing/imports.h"

namespace gen_tests {

// A value that may differ between tests which are otherwise alike.
struct Cell {
  std::string name;
  std::string source;
};

struct Check {
  std::string source;
  int fact;  // its place among the case's facts
};

// A test as marked source, before layout. Cell `n` stands in the text as the mark `#n`, so
// two drafts with the same text are rows of one table.
struct Draft {
  std::vector<std::string> arrange;
  std::vector<Check> contexts;
  std::string action;
  bool action_is_statement = false;
  std::string result_name;
  std::vector<Check> checks;  // these use the mark `$result`
  std::vector<Cell> cells;
  std::set<std::string> names;  // of its variables

  std::string outline() const;
};

Draft draft_of(const Catalog& catalog, const Case& test, const Imports& imports);

// One line that makes the case's last call, for messages.
std::string call_line(const Catalog& catalog, const Case& test);
// Each argument of the last call as one expression, by its parameter. Earlier calls that only
// change an object are left out.
std::map<std::string, std::string> argument_sources(const Catalog& catalog, const Test& test);

// `source`, in parentheses if it could not stand as an operand.
std::string as_operand(const std::string& source);
// True if `hole` is a whole argument, index or assigned value, so that anything can stand there.
bool is_enclosed(const std::string& source, std::string_view hole);

}  // namespace gen_tests
