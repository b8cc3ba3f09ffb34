// The kernel's interface for seccomp notifications, which RHEL 8's headers lack.
#pragma once

#include <linux/seccomp.h>
#include <sys/ioctl.h>

#include <cstdint>

namespace gen_tests::notifications {

struct Request {
  std::uint64_t id;
  std::uint32_t process;
  std::uint32_t flags;
  seccomp_data call;
};

struct Response {
  std::uint64_t id;
  std::int64_t result;
  std::int32_t negated_error;
  std::uint32_t flags;
};

inline constexpr std::uint32_t notify = 0x7fc00000;  // a filter's action
inline constexpr unsigned new_listener = 1U << 3U;   // a filter's flag
inline constexpr std::uint32_t let_continue = 1;     // a response's flag
inline constexpr unsigned long receive = _IOWR('!', 0, Request);
inline constexpr unsigned long send = _IOWR('!', 1, Response);

}  // namespace gen_tests::notifications
