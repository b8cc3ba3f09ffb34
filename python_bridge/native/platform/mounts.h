#pragma once

#include <string>

namespace gen_tests {

// In a mount namespace of our own, makes every mount read-only but the one at `scratch`.
void make_mounts_read_only(const std::string& scratch);

}  // namespace gen_tests
