#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace gen_tests {

// The message names the cause and the fix, and is shown to the user as it is.
struct OptionError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Options {
  using Switch = bool;
  using Count = std::int64_t;
  using Real = double;
  using Text = std::string;
  using Texts = std::vector<std::string>;
  using Setting = std::variant<Switch, Count, Real, Text, Texts>;

#define OPTION(type, name, initial, low, high, group, help) type name = initial;
#include "engine/options/options.def"
#undef OPTION

  // Parses and checks `words`. A name may be spelt with hyphens or underscores.
  void set(const std::string& name, const Texts& words);
  void load_yaml(const std::string& document);
};

struct OptionInfo {
  std::string name;
  std::string group;
  std::string help;
  Options::Setting value;
};
std::vector<OptionInfo> describe(const Options& options);

// "; did you mean 'x'?" if one of `known` is close to `word`, otherwise nothing.
std::string suggestion(const std::string& word, const std::vector<std::string>& known);

}  // namespace gen_tests
