// The values that a person would write for a parameter, going by the words of its name.
#pragma once

#include <string>
#include <vector>

#include "engine/model/catalog.h"

namespace gen_tests {

// Each list is best first, and ends in values that suit any name.
std::vector<std::string> texts_for(const std::string& name);
std::vector<double> numbers_for(const std::string& name, bool is_whole);
const std::vector<std::string>& plain_words();

// Lets the search draw the usual text for each parameter and key, such as a URL for `url`.
void offer_usual_texts(Catalog& catalog);

// True for a name that says nothing of its value, such as `data`.
bool is_vague(const std::string& name);
bool is_in_lexicon(const std::string& text);
bool means_text(const std::string& name);
bool means_number(const std::string& name);
bool means_flag(const std::string& name);

// `name`, unless it says nothing of the value and an alias does, as a `term` that becomes a `url`.
std::string meaning_of(const std::string& name, const Slot& slot);

}  // namespace gen_tests
