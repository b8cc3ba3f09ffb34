// Conversions between Python's built-in values and ours. None of them runs the user's code.
#pragma once

#include <Python.h>

#include <functional>
#include <optional>
#include <string_view>

#include "engine/model/value.h"

namespace gen_tests {

// The UTF-8 of a `str` or the contents of `bytes`.
std::optional<std::string_view> text_of(PyObject* object);
// The value of an `int` or a `float`, or of a subclass of one.
std::optional<double> number_of(PyObject* object);
// The length of a built-in text or collection, or -1.
Py_ssize_t known_length(PyObject* object);
// As PyAnySet_Check, which is slow to say no.
bool is_set(PyObject* object);

using ConvertOther = std::function<std::optional<Value>(PyObject*)>;

// Nothing if the object has more than `size` parts and characters, or holds something that is
// not exactly of a built-in type and that `other` cannot convert.
std::optional<Value> to_value(PyObject* object, int size, const ConvertOther& other = {});

}  // namespace gen_tests
