// The bytes that travel between the engine and a worker. A worker runs the user's code, which
// may scribble over anything, so every size and index in a trace is checked as it is read.
#pragma once

#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "engine/model/catalog.h"
#include "engine/model/executor.h"

namespace gen_tests {

struct WireError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class WireWriter {
 public:
  explicit WireWriter(std::span<char> space) : space_(space) {}

  template <class T>
  void put(const T& plain) {
    put_bytes(&plain, sizeof plain);
  }
  void put_text(std::string_view text);
  void put_value(const Value& value);
  void put_code(const Code& code) { put_text(encode(code)); }
  void put_job(const Job& job);
  void put_trace(const Trace& trace);
  std::size_t size() const { return used_; }
  std::size_t room() const { return space_.size() - used_; }

 private:
  void put_bytes(const void* bytes, std::size_t count) {
    if (count > room()) throw WireError("message too large");
    if (count > 0) std::memcpy(space_.data() + used_, bytes, count);
    used_ += count;
  }
  void put_count(std::size_t count) { put(static_cast<std::uint32_t>(count)); }

  std::span<char> space_;
  std::size_t used_ = 0;
};

class WireReader {
 public:
  explicit WireReader(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  T get() {
    T plain;
    std::memcpy(&plain, take(sizeof plain).data(), sizeof plain);
    return plain;
  }
  std::string_view get_text() { return take(get<std::uint32_t>()); }
  Value get_value();
  // The job points at `test`, which is overwritten.
  Job get_job(Test& test);
  Trace get_trace(const Catalog& catalog, const Test& test);
  bool empty() const { return rest_.empty(); }

 private:
  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw WireError("message cut short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  void read_into(Value& value, int depth);
  std::size_t get_count();
  bool get_flag() { return get<std::uint8_t>() != 0; }
  template <class Enum>
  Enum get_enum(Enum last);
  Code get_code();
  Hint get_hint(const Catalog& catalog);

  std::string_view rest_;
};

}  // namespace gen_tests
