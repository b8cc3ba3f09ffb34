#include "python_bridge/native/pool/process_executor.h"

#include <poll.h>

#include <algorithm>
#include <ctime>

#include "engine/model/wire.h"
#include "engine/search/budget.h"

namespace gen_tests {
namespace {

constexpr double longest_silence_seconds = 60;

// The worker cannot say which statement ended it, so the last one takes the blame.
Trace trace_of_death(const Test& test, Ending ending, double seconds) {
  Trace trace;
  trace.outcome = ending == Ending::Killed ? Outcome::Timeout : Outcome::Crashed;
  trace.clock_fired = ending == Ending::Killed;
  trace.completed = static_cast<std::uint32_t>(test.size() - 1);
  trace.nanoseconds = static_cast<std::uint64_t>(seconds * 1e9);
  trace.steps = 100'000;  // about what a new worker costs
  return trace;
}

}  // namespace

void ProcessExecutor::send(std::span<const Job> jobs) {
  WireWriter writer(channel_.request);
  writer.put_text(wanted_);
  for (const Job& job : jobs) {
    writer.put_job(job);
    if (writer.room() < channel_.request.size() / 2) break;
  }
  channel_.request_size = static_cast<std::uint32_t>(writer.size());
  channel_.core = pin_ ? pin_->settle() : any_core;
  channel_.reply_size = 0;
  channel_.ending = Ending::Alive;
  sem_post(&channel_.request_ready);
}

void ProcessExecutor::await_reply() {
  Stopwatch silence;
  for (std::uint32_t heartbeat = channel_.heartbeat;;) {
    timespec deadline{};
    clock_gettime(CLOCK_REALTIME, &deadline);
    ++deadline.tv_sec;
    if (sem_timedwait(&channel_.reply_ready, &deadline) == 0) return;
    if (std::exchange(heartbeat, channel_.heartbeat) != channel_.heartbeat) silence = {};
    pollfd ending{zygote_ending_, POLLIN, 0};
    const bool is_gone = poll(&ending, 1, 0) > 0;
    if (is_gone || silence.seconds() > longest_silence_seconds) {
      throw std::runtime_error("the process that runs the tests has stopped");
    }
  }
}

std::vector<Trace> ProcessExecutor::run(std::span<const Job> jobs) {
  std::vector<Trace> traces;
  traces.reserve(jobs.size());
  while (traces.size() < jobs.size()) {
    const std::size_t before = traces.size();
    const Stopwatch watch;
    send(jobs.subspan(before));
    await_reply();
    Ending ending = channel_.ending;
    const std::size_t size = std::min<std::size_t>(channel_.reply_size, channel_.reply.size());
    try {
      for (WireReader reader({channel_.reply.data(), size});
           !reader.empty() && traces.size() < jobs.size();) {
        traces.push_back(reader.get_trace(catalog_, *jobs[traces.size()].test));
      }
    } catch (const WireError&) {
      ending = Ending::Crashed;
      refresh();
    }
    if (traces.size() < jobs.size() && (ending != Ending::Alive || traces.size() == before)) {
      traces.push_back(trace_of_death(*jobs[traces.size()].test, ending, watch.seconds()));
    }
    spent_.in_all += watch.seconds();
  }
  for (const Trace& trace : traces) {
    (trace.outcome == Outcome::Timeout ? spent_.in_timeouts : spent_.in_tests) +=
        static_cast<double>(trace.nanoseconds) / 1e9;
  }
  return traces;
}

}  // namespace gen_tests
