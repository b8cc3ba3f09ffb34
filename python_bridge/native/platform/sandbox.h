// The kernel layer: whatever gets past the mocks changes nothing outside the scratch folder.
// Call these before any thread starts. Failures throw std::system_error.
#pragma once

#include <cstdint>
#include <string>

namespace gen_tests {

// Strongest first.
enum class Layer : std::uint8_t { Landlock, Namespace, Seccomp, Audit };

enum class Stage : std::uint8_t {
  Zygote,   // may fork, and end its own workers
  Worker,   // stacked on the zygote's
  Watched,  // a pytest run, whose attempts are counted as well as refused
};

// Tries the layer in a throwaway child.
bool is_available(Layer layer, const std::string& scratch);
// True if attempts are counted from now on, which needs `Watched` and a free seccomp listener.
bool confine(Layer layer, Stage stage, const std::string& scratch);
void limit_resources(std::int64_t extra_memory_mb);
void die_with_parent();

struct Attempts {
  int changes;   // to files or other processes
  int launches;  // of processes or connections
};
// What a watched process has been refused so far.
Attempts attempts();
std::string last_refused_path();

}  // namespace gen_tests
