#pragma once

#include <algorithm>

#include "engine/model/executor.h"
#include "engine/search/budget.h"
#include "engine/search/candidate.h"

namespace gen_tests {

// Runs tests for the finishing steps, which have their own allowance of time.
class Runner {
 public:
  Runner(Executor& executor, double seconds) : executor_(executor), seconds_(seconds) {}

  // True once `share` of the allowance has passed.
  bool is_past(double share) const {
    return executor_.is_hurried || watch_.seconds() > share * seconds_;
  }
  double share_spent() const { return watch_.seconds() / seconds_; }
  double seconds_left() const { return is_past(1) ? 0 : seconds_ - watch_.seconds(); }
  void refresh() { executor_.refresh(); }
  void want(std::span<const std::uint8_t> goals) { executor_.want(goals); }

  Trace run(const Job& job) { return std::move(executor_.run({&job, 1})[0]); }
  Candidate observe(const Test& test) {
    return std::make_shared<Evaluated>(test, run({.test = &test, .observe = true}));
  }
  // For a test that is known to work. A busy machine must not cost it, nor what a cold worker does
  // only once. Verification has the last word.
  Candidate observe_patiently(const Test& test) {
    constexpr Patience ample{.steps = 1, .time = 20};
    const Job job{.test = &test, .observe = true, .patience = ample};
    Trace trace = run(job);
    if (!trace.can_be_written()) trace = run(job);
    return std::make_shared<Evaluated>(test, std::move(trace));
  }
  std::vector<Trace> run_all(const std::vector<Test>& tests) {
    std::vector<Job> jobs;
    jobs.reserve(tests.size());
    for (const Test& test : tests) jobs.push_back({&test});
    return executor_.run(jobs);
  }

 private:
  Executor& executor_;
  Stopwatch watch_;
  double seconds_;
};

}  // namespace gen_tests
