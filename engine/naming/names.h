#pragma once

#include <set>

#include "engine/finishing/suite.h"

namespace gen_tests {

// The cases that are written as one function.
using Rows = std::vector<const Case*>;

// Names all the functions of a file at once, since a name says what sets a test apart from the
// others of its callable. Each phrase is true of every row. No name is among `taken`.
std::vector<std::string> name_tests(const Catalog& catalog, const std::vector<Rows>& tests,
                                    std::set<std::string> taken);

}  // namespace gen_tests
