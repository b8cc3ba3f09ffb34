#pragma once

#include <Python.h>

#include <cstdint>
#include <vector>

namespace gen_tests {

// A digest of everything that some objects hold, taken without running the user's code. Equal
// sketches give equal facts, and cost a hundredth as much.
class Sketcher {
 public:
  void begin();
  void add(PyObject* object);
  // 0 if the objects were too large, or keep state out of sight.
  std::uint64_t sketch() const { return parts_left_ < 0 ? 0 : state_ | 1U; }

 private:
  void mix(std::uint64_t word);
  void mix_hash(hashfunc hash, PyObject* object);
  bool add_scalar(PyObject* object);
  bool is_repeat(PyObject* object);
  void add_set(PyObject* set);
  void add_native_state(PyObject* object);

  std::uint64_t state_ = 0;
  int parts_left_ = 0;
  int depth_ = 0;
  std::vector<PyObject*> visited_;
};

}  // namespace gen_tests
