#pragma once

#include "engine/finishing/runner.h"
#include "engine/finishing/suite.h"

namespace gen_tests {

// Shrinks each failure, keeps those that small and ordinary values cause, and ranks them by
// how likely they are to be real faults.
std::vector<Finding> distil_findings(const Catalog& catalog, const std::vector<Candidate>& failures,
                                     Runner& runner);

}  // namespace gen_tests
