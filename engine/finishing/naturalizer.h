#pragma once

#include "engine/finishing/shrinker.h"

namespace gen_tests {

// Gives each literal the most plausible value that the judge accepts: one from the project's own
// examples, else from the lexicon. Unrelated literals come to differ. Whatever stays unusual, such
// as an empty text, is therefore what the test is about, and can name it.
//
// A value that no caller would pass gets a second chance before the `lenient` judge.
Test naturalize(const Catalog& catalog, Test test, const Judge& judge, const Judge& lenient);

// Gives the lists in a test three items, as its ordinary use would.
Test fill_lists(const Catalog& catalog, Test test, const Judge& judge);

}  // namespace gen_tests
