#pragma once

#include <set>

#include "engine/finishing/suite.h"

namespace gen_tests {

// What a case calls, for its name: `cart_add`.
std::string subject_words(const Catalog& catalog, const Case& test);

// `stem`, followed by as little as it takes to say what the case is about and to differ from
// the names in `taken`, to which it is added.
std::string distinct_name(const Catalog& catalog, const Case& test, const std::string& stem,
                          std::set<std::string>& taken);

std::string numbered_name(const std::string& name, std::set<std::string>& taken);

}  // namespace gen_tests
