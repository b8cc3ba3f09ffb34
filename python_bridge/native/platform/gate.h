// A filter cannot read a path. So where nothing else protects the files, it traps each call that
// would change one, and a signal handler repeats the call if it stays in the scratch folder.
#pragma once

#include <linux/seccomp.h>

#include <cstdint>
#include <string>

namespace gen_tests {

// The filter lets a call through if this argument, which none of those calls uses, holds the pass.
inline constexpr int pass_argument = 5;
inline constexpr std::uint32_t gate_pass = 0x9d3c'71e5;

// Installs the handler. Call it before the filter.
void open_gate(const std::string& scratch);
// 0 if the call changes only what is in the scratch folder; otherwise the error to give.
int error_at_gate(const seccomp_data& call);

}  // namespace gen_tests
