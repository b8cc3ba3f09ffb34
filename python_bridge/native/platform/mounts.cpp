#include "python_bridge/native/platform/mounts.h"

#include <fcntl.h>
#include <sys/mount.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <map>
#include <sstream>
#include <string_view>
#include <system_error>
#include <utility>

#include "python_bridge/native/platform/files.h"

namespace gen_tests {
namespace {

long set_read_only(const std::string& path, bool read_only) {
  constexpr long set_mount_attributes = 442;
  constexpr unsigned recursive = 0x8000;
  const std::array<std::uint64_t, 4> attributes{read_only ? 1U : 0U, read_only ? 0U : 1U};
  return syscall(set_mount_attributes, AT_FDCWD, path.c_str(), read_only ? recursive : 0,
                 attributes.data(), sizeof attributes);
}

// The kernel writes a blank or a backslash in a path as `\` and three octal digits.
std::string unescaped(std::string path) {
  for (auto at = path.find('\\'); at != std::string::npos; at = path.find('\\', at + 1)) {
    path.replace(at, 4, 1, static_cast<char>(std::stoi(path.substr(at + 1, 3), nullptr, 8)));
  }
  return path;
}

// The options of each mount point. Of mounts on one path, the last is the one that is seen.
std::map<std::string, std::string> mount_points() {
  std::map<std::string, std::string> points;
  std::ifstream table("/proc/self/mountinfo");
  for (std::string line; std::getline(table, line);) {
    std::istringstream fields(line);
    std::string other;
    std::string path;
    std::string options;
    fields >> other >> other >> other >> other >> path >> options;
    points[unescaped(path)] = "," + options + ",";
  }
  return points;
}

// A user namespace may not drop these, so a remount must repeat them.
unsigned long locked_flags(const std::string& options) {
  constexpr std::array<std::pair<std::string_view, unsigned long>, 3> flags{
      {{",nosuid,", MS_NOSUID}, {",nodev,", MS_NODEV}, {",noexec,", MS_NOEXEC}}};
  unsigned long found = 0;
  for (const auto& [name, flag] : flags) {
    if (options.find(name) != std::string::npos) found |= flag;
  }
  return found;
}

void remount_each(const std::string& scratch) {
  // What lies under another mount, or in a folder that is closed to us, cannot be written either.
  constexpr std::array out_of_reach{ENOENT, ENOTDIR, EINVAL, EACCES, ESTALE};
  const auto points = mount_points();
  // After a chroot, the mount that holds the root may be unlisted, and it would stay writable.
  if (!points.contains("/")) throw std::system_error(ENOENT, std::generic_category(), "mountinfo");
  for (const auto& [path, options] : points) {
    if (path == scratch || options.starts_with(",ro,")) continue;
    const unsigned long flags = MS_REMOUNT | MS_BIND | MS_RDONLY | locked_flags(options);
    const int result = mount(nullptr, path.c_str(), nullptr, flags, nullptr);
    if (path == "/" || std::ranges::count(out_of_reach, errno) == 0) checked(result, "remount");
  }
}

}  // namespace

void make_mounts_read_only(const std::string& scratch) {
  if (set_read_only("/", true) == 0) {
    checked(set_read_only(scratch, false), "mount_setattr");
  } else {
    remount_each(scratch);  // Linux before 5.12
  }
}

}  // namespace gen_tests
