#pragma once

#include "engine/finishing/runner.h"
#include "engine/finishing/suite.h"

namespace gen_tests {

// Gives the chosen tests their assertions, their labels and their order.
Suite write_up(const Catalog& catalog, std::vector<Case> cases, Runner& runner);

}  // namespace gen_tests
