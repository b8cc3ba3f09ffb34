#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/model/trace.h"

namespace gen_tests {

// How many times the usual limits a test may take.
struct Patience {
  std::uint16_t steps = 1;
  std::uint16_t time = 1;

  bool operator==(const Patience&) const = default;
};

struct Job {
  const Test* test = nullptr;
  std::int32_t mutant = no_index;
  bool observe = false;   // collect facts about the last statement
  bool curious = false;   // also look for patterns and formats in callees, which is slow
  bool sketch = false;    // fill in `Trace::sketch`
  bool explains = false;  // fill in `Trace::message` and `Trace::collaborator`
  Patience patience;
};

// The engine's only way to run code. A hang or a crash is a trace like any other.
class Executor {
 public:
  virtual ~Executor() = default;

  // One trace for each job, in order.
  virtual std::vector<Trace> run(std::span<const Job> jobs) = 0;
  // The next batch runs in a process that has run nothing.
  virtual void refresh() = 0;
  // Exact distances and operands are needed only for goals whose entry is not zero.
  virtual void want(std::span<const std::uint8_t> goals) = 0;

  // Another thread sets this when the user will wait no longer for tests to be finished.
  std::atomic<bool> is_hurried = false;
};

}  // namespace gen_tests
