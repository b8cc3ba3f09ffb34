#include "python_bridge/native/platform/cores.h"

#include <sys/syscall.h>
#include <unistd.h>

namespace gen_tests {
namespace {

constexpr double seconds_pinned = 0.25;
constexpr double seconds_free = 0.005;

}  // namespace

CorePin::CorePin() { sched_getaffinity(0, sizeof allowed_, &allowed_); }

void CorePin::move_to(int core) {
  if (core == core_) return;
  cpu_set_t wanted = allowed_;
  if (core != any_core) {
    if (!CPU_ISSET(core, &allowed_)) return;
    CPU_ZERO(&wanted);
    CPU_SET(core, &wanted);
    thread_ = static_cast<pid_t>(syscall(SYS_gettid));
  }
  sched_setaffinity(thread_, sizeof wanted, &wanted);
  core_ = core;
  since_move_ = {};
}

int CorePin::settle() {
  const bool is_free = core_ == any_core;
  if (since_move_.seconds() > (is_free ? seconds_free : seconds_pinned))
    move_to(is_free ? sched_getcpu() : any_core);
  return core_;
}

}  // namespace gen_tests
