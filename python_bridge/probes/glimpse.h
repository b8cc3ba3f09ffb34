#pragma once

#include <Python.h>

#include <string>

namespace gen_tests {

// Appends a short text for `object`, without running any of the user's code. Small built-in data
// gives a Python literal. Anything else shows as `<Class>`, and what is cut off as `<n more>`.
void append_glimpse(std::string& text, PyObject* object);

}  // namespace gen_tests
