#include "python_bridge/native/pool/channel.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <ctime>
#include <system_error>

#include "engine/search/budget.h"

namespace gen_tests {
namespace {

double cpu_seconds(int process) {
  clockid_t clock = 0;
  timespec used{};
  if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &used) != 0) return 0;
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

}  // namespace

Channels::Channels(std::size_t count)
    : count_(count), descriptor_(memfd_create("gen-tests", MFD_CLOEXEC)) {
  if (descriptor_ < 0 || ftruncate(descriptor_, static_cast<off_t>(count * sizeof(Channel))) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot create shared memory");
  }
  map();
  for (std::size_t i = 0; i < count; ++i) {
    sem_init(&first_[i].request_ready, 1, 0);
    sem_init(&first_[i].reply_ready, 1, 0);
  }
}

Channels::Channels(std::size_t count, int descriptor) : count_(count), descriptor_(descriptor) {
  map();
  close(descriptor_);
  descriptor_ = -1;
}

void Channels::map() {
  void* memory =
      mmap(nullptr, count_ * sizeof(Channel), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
  if (memory == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot map shared memory");
  }
  first_ = static_cast<Channel*>(memory);
}

Channels::~Channels() {
  munmap(first_, count_ * sizeof(Channel));
  if (descriptor_ >= 0) close(descriptor_);
}

void supervise(Channel& channel, int worker) {
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  constexpr timespec interval{0, 20'000'000};
  Ending ending = Ending::Crashed;
  std::uint32_t heartbeat = channel.heartbeat;
  Stopwatch since_beat;
  double cpu_at_beat = 0;
  while (waitpid(worker, nullptr, WNOHANG) == 0) {
    sigtimedwait(&child_ended, nullptr, &interval);
    const double cpu = cpu_seconds(worker);
    if (!channel.busy || heartbeat != channel.heartbeat) {
      heartbeat = channel.heartbeat;
      since_beat = {};
      cpu_at_beat = cpu;
    }
    const double limit = 0.04 + 2e-3 * channel.allowance_ms;
    if (cpu - cpu_at_beat > limit || since_beat.seconds() > 2.5 + 4 * limit) {
      ending = Ending::Killed;
      sigqueue(worker, SIGKILL, {});  // the sandbox refuses plain kill(), even to the supervisor
    }
  }
  if (channel.busy.exchange(false)) {
    channel.ending = ending;
    sem_post(&channel.reply_ready);
  }
}

}  // namespace gen_tests
