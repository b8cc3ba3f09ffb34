// How far two values are from turning a condition. Each result is above zero, and is 1 for types
// whose behaviour we do not know, because asking them would run the user's code.
#pragma once

#include <Python.h>

#include <string_view>
#include <vector>

namespace gen_tests {

double distance_to_equal(PyObject* left, PyObject* right);
double distance_to_reorder(PyObject* left, PyObject* right);
double distance_to_member(PyObject* item, PyObject* container);
double distance_to_false(PyObject* object);
double distance_between_texts(std::string_view left, std::string_view right);

// Borrowed references to the first few members of a built-in collection.
std::vector<PyObject*> some_members(PyObject* container);

}  // namespace gen_tests
