#pragma once

#include <functional>

#include "engine/model/catalog.h"

namespace gen_tests {

// Given simpler versions of a test, simplest first, returns the index of the first that still
// does the test's job, or the size of the list.
using Judge = std::function<std::size_t(const std::vector<Test>&)>;

// Removes statements and simplifies values for as long as the judge agrees. Every accepted
// step lowers the test's complexity, so this ends.
Test shrink(const Catalog& catalog, Test test, const Judge& judge);

Test trim_statements(const Catalog& catalog, Test test, const Judge& judge);
// Only removes what is idle: statements, optional arguments and the answers of doubles. The values
// stay as they are.
Test trim(const Catalog& catalog, Test test, const Judge& judge);

}  // namespace gen_tests
