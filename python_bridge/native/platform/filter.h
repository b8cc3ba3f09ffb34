#pragma once

#include "python_bridge/native/platform/sandbox.h"

namespace gen_tests {

// Installs the seccomp filter. At the `Watched` stage, guarded calls go to the listener that
// this returns, in place of being refused.
int install_filter(Layer layer, Stage stage);

// Installs the `Watched` filter, with a thread that answers it. False if the kernel cannot.
bool start_watching(Layer layer, const std::string& scratch);

}  // namespace gen_tests
