// Changes to a test's list of statements that keep every reference valid.
#pragma once

#include "engine/model/value.h"

namespace gen_tests {

void insert_statement(Test& test, std::size_t position, Value statement);

// Users of the statement are given its own receiver if that has the same type, as in a chain
// of calls that return `self`. Otherwise they are removed in turn.
void remove_statement(Test& test, std::size_t position);

// Appends `source[from:]`. A reference to the part left behind is pointed at a result of the
// same type in `test`, or else replaced by the call that it stood for.
void append_tail(Test& test, const Test& source, std::size_t from);

}  // namespace gen_tests
