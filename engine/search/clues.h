#pragma once

#include "engine/search/search.h"

namespace gen_tests {

// A variation of `parent`. Often it holds one of the mutant's clues in place of another value.
Test offspring_against(Search& search, const Evaluated& parent, const Mutant& mutant);

}  // namespace gen_tests
