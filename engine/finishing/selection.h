// Which finished tests are worth a reviewer's time, and in what order.
#pragma once

#include "engine/finishing/suite.h"

namespace gen_tests {

// Removes the cases that promise nothing, and gives their number.
int leave_out_empty_promises(const Catalog& catalog, std::vector<Case>& cases);

// In the order of the source. Each callable's most ordinary use comes first, and its errors last.
void put_in_order(const Catalog& catalog, std::vector<Case>& cases);

}  // namespace gen_tests
