// Gives callables that are slow, but that do end, limits of their own.
#pragma once

#include <atomic>
#include <mutex>

#include "engine/model/catalog.h"
#include "engine/model/executor.h"
#include "engine/options/options.h"

namespace gen_tests {

struct Pace {
  Patience patience;
  bool is_slow = false;  // also once it is warm
};

// What has been measured of each callable. All islands share it, and finishing inherits it.
class Paces {
 public:
  explicit Paces(std::size_t callables) : paces_(callables) {}

  // That of the test's slowest callable.
  Pace of(const Test& test) const;
  void raise(int callable, const Pace& pace);

 private:
  mutable std::mutex mutex_;
  std::atomic<bool> is_empty_ = true;
  std::vector<Pace> paces_;
};

// Runs a stopped test again with far higher limits, if nothing else has come as far. If it then
// ends, its callable keeps the limits that it needed. Only the last run is reported, so a search
// sees the same traces whenever the first run was stopped.
class PacedExecutor : public Executor {
 public:
  PacedExecutor(const Catalog& catalog, const Options& options, Executor& executor, Paces& paces);

  std::vector<Trace> run(std::span<const Job> jobs) override;
  void refresh() override;
  void want(std::span<const std::uint8_t> goals) override { executor_.want(goals); }

 private:
  struct Record {
    bool has_ended = false;
    int timeouts = 0;
    int failed_trials = 0;
  };

  Job paced(Job job) const;
  Trace run_one(const Job& job) { return std::move(executor_.run({&job, 1})[0]); }
  void note_progress(const Test& test, const Trace& trace);
  bool deserves_trial(const Test& test, const Trace& stopped, const Record& record) const;
  void try_patiently(const Job& job, Trace& stopped);

  const Catalog& catalog_;
  const Options& options_;
  Executor& executor_;
  Paces& paces_;
  std::vector<Record> records_;  // by callable
  std::vector<bool> is_closed_;  // by goal: a call that ended has hit it
  int failed_trials_ = 0;
  int trials_ended_by_clock_ = 0;
  bool is_cold_ = true;  // the worker has run nothing
};

}  // namespace gen_tests
