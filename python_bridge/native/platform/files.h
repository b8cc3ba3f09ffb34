#pragma once

#include <string>

namespace gen_tests {

// Two ways to make everything but `scratch` read-only.
void restrict_with_landlock(const std::string& scratch);
void restrict_with_namespace(const std::string& scratch);

// Throws with `errno` if a system call's result is negative, and otherwise returns it.
long checked(long result, const char* what);

}  // namespace gen_tests
