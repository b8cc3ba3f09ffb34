// What can be said of a test from its own text. Nothing here comes from the code under test.
#pragma once

#include "engine/finishing/suite.h"

namespace gen_tests {

// What it calls: `cart_add`.
std::string subject_words(const Catalog& catalog, const Case& test);

struct Circumstance {
  std::string phrase;      // `with_empty_name`, `after_add`
  bool is_special = true;  // false if it is true, but may be beside the point
};
// The most telling come first.
std::vector<Circumstance> circumstances(const Catalog& catalog, const Test& test);

}  // namespace gen_tests
