// Filters in front of two hooks that CPython calls far too often for Python code to answer.
#pragma once

#include <pybind11/pybind11.h>

#include <string>
#include <vector>

namespace gen_tests {

// Like `sys.addaudithook`, but `hook` hears only of `events`.
void add_audit_hook(const std::vector<std::string>& events, const pybind11::function& hook);

// Calls `notice(frame, callee)` before a regular expression or a date parser is used. `callee`
// is the built-in method, or None for `_strptime`, whose frame is passed. None ends the watch.
void watch_parsers(const pybind11::object& notice);

}  // namespace gen_tests
