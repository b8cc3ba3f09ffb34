// Values of another kind that a careful person would have passed instead.
#pragma once

#include "engine/model/catalog.h"

namespace gen_tests {

// Best first. `meaning` is the name of what `value`, a part of `test`, stands for.
std::vector<Value> substitutes_for(const Catalog& catalog, const Test& test, const Value& value,
                                   const std::string& meaning);

// True for what no caller would pass, even if it works: a flag for a number, the year 15, noise.
bool is_implausible(const Catalog& catalog, const Value& value, const std::string& meaning);

// True for a kind of value that works, where the use of the parameter calls for another.
bool is_out_of_place(const Catalog& catalog, const Value& value);

// True for a number with more digits than anybody would type.
bool is_ragged(const Value& value);

}  // namespace gen_tests
