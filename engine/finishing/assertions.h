#pragma once

#include <span>

#include "engine/finishing/suite.h"

namespace gen_tests {

// Keeps the facts that hold in `again` too and that kill the case's mutants, and a few main
// ones besides. A case with nothing to assert is dropped.
void choose_assertions(const Catalog& catalog, Case& test, const Trace& again,
                       std::span<const Trace> on_mutants);

}  // namespace gen_tests
