#pragma once

#include "engine/model/catalog.h"
#include "engine/model/executor.h"
#include "python_bridge/native/pool/channel.h"

namespace gen_tests {

// Runs jobs in the worker at the other end of a channel.
class ProcessExecutor : public Executor {
 public:
  ProcessExecutor(const Catalog& catalog, Channel& channel, int zygote)
      : catalog_(catalog), channel_(channel), zygote_(zygote) {}

  std::vector<Trace> run(std::span<const Job> jobs) override;
  void refresh() override { channel_.wants_fresh_worker = true; }
  void want(std::span<const std::uint8_t> goals) override {
    wanted_.assign(goals.begin(), goals.end());
  }

 private:
  void send(std::span<const Job> jobs);
  void await_reply();

  const Catalog& catalog_;
  Channel& channel_;
  int zygote_;
  std::string wanted_;
};

}  // namespace gen_tests
