#pragma once

#include <string>
#include <vector>

namespace gen_tests {

// A YAML document as plain data that remembers its lines, for messages.
struct Outline {
  enum class Kind : char { Text = 't', List = 'l', Table = 'm' };

  Kind kind = Kind::Text;
  int line = 1;
  std::string key;  // for a member of a table
  std::string text;
  std::vector<Outline> members;
};

// Throws OptionError for bad YAML, and past 10 levels or 200,000 values.
Outline read_outline(const std::string& document);

}  // namespace gen_tests
