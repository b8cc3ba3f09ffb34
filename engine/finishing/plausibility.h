// Tells the texts that a person might have written from those that only a search would make.
#pragma once

#include "engine/model/catalog.h"
#include "engine/search/candidate.h"

namespace gen_tests {

// True if the last call is given a text that is in neither the project nor the lexicon.
bool has_made_up_text(const Catalog& catalog, const Test& test);

// True if a made-up text is too long and too jumbled for a reader to see its point.
bool has_noise(const Catalog& catalog, const Evaluated& observed);

}  // namespace gen_tests
