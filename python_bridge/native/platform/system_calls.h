// The system calls that the filter and the watcher care about.
#pragma once

#include <linux/seccomp.h>

#include <cstdint>
#include <span>

namespace gen_tests {

enum class Effect : std::uint8_t {
  Opens,      // changes a file only if its flags say so
  Makes,      // a folder, which is harmless if it exists
  Changes,    // creates, removes or renames a path
  Retouches,  // sets the mode, owner, times or attributes, which Landlock does not cover
  Launches,   // a process or a connection
  Harms,      // other processes, or the system
};

inline constexpr int no_argument = -1;

// Which arguments name a file. With no path, `folder` is the file's own descriptor.
struct PathArguments {
  int folder = no_argument;
  int path = no_argument;
};

struct SystemCall {
  long number;
  Effect effect;
  PathArguments first;
  PathArguments second;
  int flags = no_argument;
  bool follows_links = false;  // and so may change the file that a link points to
};

std::span<const SystemCall> guarded_calls();

// Makes the call, and gives its result or its negated error.
long perform(const seccomp_data& call);

}  // namespace gen_tests
