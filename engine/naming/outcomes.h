// What can be said of how a test ends, from its assertions.
#pragma once

#include "engine/finishing/suite.h"

namespace gen_tests {

// `returns_none`, `raises_insufficient_funds`. Empty for an ordinary result.
std::string outcome_phrase(const Catalog& catalog, const Case& test);

// One for each field that it asserts: `gives_title`.
std::vector<std::string> effect_phrases(const Case& test);

// True if the last call runs a command, and that ends with an exit code other than zero.
bool exits_with_error(const Case& test);

}  // namespace gen_tests
