// An island and its worker take turns, and never run at once. On one core they share its caches,
// and neither has to wake a sleeping core for the other.
#pragma once

#include <sched.h>

#include "engine/search/budget.h"

namespace gen_tests {

inline constexpr int any_core = -1;

// Keeps a thread on one of the cores that it had at first. A refusal only costs speed.
class CorePin {
 public:
  CorePin();
  CorePin(const CorePin&) = delete;
  CorePin& operator=(const CorePin&) = delete;
  ~CorePin() { move_to(any_core); }

  // Pins the calling thread. `any_core` frees whichever thread was pinned.
  void move_to(int core);
  // Pins the calling thread where it is, and gives that core. Now and then it lets go for a
  // moment, so that the kernel can part two islands that have met on one core.
  int settle();

 private:
  cpu_set_t allowed_{};
  int core_ = any_core;
  pid_t thread_ = 0;
  Stopwatch since_move_;
};

}  // namespace gen_tests
