// A refusal is only an error code, and native code may swallow it. A test whose attempt was
// refused here would succeed on the user's machine, so the last pytest run counts attempts.
// The watcher is a thread that starts before the filter, and so is not subject to it.
#include <fcntl.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <future>
#include <thread>

#include "python_bridge/native/platform/filter.h"
#include "python_bridge/native/platform/system_calls.h"

namespace fs = std::filesystem;

namespace gen_tests {
namespace {

// The system's libuuid keeps a counter here for any program that asks for a UUID, if it may.
constexpr std::string_view uuid_clock = "/var/lib/libuuid/";

std::atomic<int> changes = 0;
std::atomic<int> launches = 0;
// Written while the caller waits for its verdict, and read after it has gone on.
std::string refused_path;

fs::path path_of(const seccomp_data& call, PathArguments arguments) {
  const int folder =
      arguments.folder == no_argument ? AT_FDCWD : static_cast<int>(call.args[arguments.folder]);
  std::error_code ignored;
  const fs::path base = fs::read_symlink(
      folder == AT_FDCWD ? "/proc/self/cwd" : "/proc/self/fd/" + std::to_string(folder), ignored);
  // The caller is a thread of this process, so its pointers are ours too.
  const auto* name = arguments.path == no_argument
                         ? nullptr
                         : reinterpret_cast<const char*>(call.args[arguments.path]);
  const fs::path path = name == nullptr ? base : base / name;
  const fs::path real = fs::weakly_canonical(path, ignored);
  return real.empty() ? path.lexically_normal() : real;
}

// 0 lets the call go on; otherwise the error to give.
int verdict_on(const seccomp_data& call, const std::string& scratch) {
  const auto calls = guarded_calls();
  const auto known = std::ranges::find(calls, call.nr, &SystemCall::number);
  // This path must not allocate: a thread that forks holds the allocator's locks.
  if (known == calls.end() || known->effect >= Effect::Launches) {
    const bool launching =
        known == calls.end() ? call.nr == SYS_clone : known->effect == Effect::Launches;
    ++(launching ? launches : changes);
    return EPERM;
  }
  for (const PathArguments arguments : {known->first, known->second}) {
    if (arguments.folder == no_argument && arguments.path == no_argument) continue;
    const std::string path = path_of(call, arguments);
    if (path.starts_with(scratch + "/")) continue;
    if (known->effect == Effect::Opens && path == "/dev/null") continue;
    if (known->effect == Effect::Makes && access(path.c_str(), F_OK) == 0) return EEXIST;
    if (path.starts_with(uuid_clock)) return EACCES;
    refused_path = path;
    ++changes;
    return EACCES;
  }
  return 0;
}

void watch(std::future<int> listener_ready, const std::string& scratch) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  const int listener = listener_ready.get();
  while (listener >= 0) {
    seccomp_notif request{};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) {
      if (errno == EINTR || errno == ENOENT) continue;
      _exit(70);  // a test closed the listener, so nothing after it could be trusted
    }
    const int error = verdict_on(request.data, scratch);
    seccomp_notif_resp response{
        request.id, 0, -error,
        error == 0 ? static_cast<unsigned>(SECCOMP_USER_NOTIF_FLAG_CONTINUE) : 0U};
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
  }
}

}  // namespace

bool start_watching(Layer layer, const std::string& scratch) {
  guarded_calls();
  std::promise<int> listener;
  std::thread(watch, listener.get_future(), scratch).detach();
  try {
    listener.set_value(install_filter(layer, Stage::Watched));
    return true;
  } catch (const std::system_error&) {
    listener.set_value(-1);
    return false;
  }
}

Attempts attempts() { return {changes, launches}; }

std::string last_refused_path() { return refused_path; }

}  // namespace gen_tests
