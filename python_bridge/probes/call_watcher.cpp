#include "python_bridge/probes/call_watcher.h"

#include <frameobject.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>

#include "python_bridge/probes/glimpse.h"
#include "python_bridge/probes/values.h"

namespace py = pybind11;

namespace gen_tests {
namespace {

// Counts distinct texts by their smallest hashes: exactly at first, then to within some 6%.
class Tally {
 public:
  void add(const std::string& text) {
    const std::size_t hash = std::hash<std::string>()(text);
    if (std::exchange(latest_, hash) == hash) return;
    if (smallest_.size() == exact && hash >= smallest_.back()) return;
    const auto place = std::ranges::lower_bound(smallest_, hash);
    if (place != smallest_.end() && *place == hash) return;
    smallest_.insert(place, hash);
    if (smallest_.size() > exact) smallest_.pop_back();
    if (samples_.size() < most_samples) samples_.push_back(text);
  }

  py::tuple read() const {
    if (smallest_.size() < exact) return py::make_tuple(smallest_.size(), samples_);
    const double share = static_cast<double>(smallest_.back()) / static_cast<double>(SIZE_MAX);
    return py::make_tuple(std::llround((exact - 1) / share), samples_);
  }

 private:
  static constexpr std::size_t exact = 256;
  static constexpr std::size_t most_samples = 5;
  std::size_t latest_ = 0;
  std::vector<std::size_t> smallest_;
  std::vector<std::string> samples_;
};

// The test, its line (0 in set-up or another thread), and whether only test code lay between.
using Origin = std::tuple<int, int, bool>;

struct PathRecord {
  std::int64_t calls = 0;
  Tally arguments;
  Tally results;
  Tally errors;
  std::set<Origin> origins;
};

struct Call {
  std::size_t function = 0;
  std::string statements;  // one bit each
  std::string arguments;
  std::string result;
  bool raised = false;
  Origin origin;
};

bool is_test_code(std::string_view file) {
  const auto has = [&](std::string_view part) { return file.find(part) != std::string_view::npos; };
  const std::string_view name = file.substr(file.rfind('/') + 1);
  return name.starts_with("test") || name == "conftest.py" || name.ends_with("_test.py") ||
         has("/unittest/") || has("/_pytest/") || has("/test/") || has("/tests/");
}

// Calls are told apart by their frames, which serves recursion, generators and threads alike.
// The interpreter's lock guards it.
class Watcher {
 public:
  void enter(std::size_t function, PyObject* const* arguments, Py_ssize_t count) {
    PyFrameObject* frame = PyEval_GetFrame();
    if (test < 0 || frame == nullptr) return;
    const Origin origin = origin_of(frame);  // it may collect garbage, and so run other calls
    if (!spare_.empty()) {
      spare_.back().key() = frame;
      open_.insert(std::move(spare_.back()));
      spare_.pop_back();
    }
    Call& call = open_[frame];
    call.function = function;
    call.statements.assign(1, 1);  // the first always runs, and so has no probe
    call.arguments.clear();
    call.result.assign("None", 4);
    call.raised = false;
    call.origin = origin;
    for (Py_ssize_t i = 0; i < count; ++i) {
      append_glimpse(call.arguments, arguments[i]);
      call.arguments += '\t';
    }
    frame_ = frame;
    call_ = &call;
  }

  Call* present() {
    if (PyFrameObject* frame = PyEval_GetFrame(); frame != frame_) {
      const auto found = open_.find(frame_ = frame);
      call_ = found == open_.end() ? nullptr : &found->second;
    }
    return call_;
  }

  void leave() {
    if (present() == nullptr) return;
    tally(*call_);
    spare_.push_back(open_.extract(frame_));
    call_ = nullptr;
  }

  py::list read() {
    test = -1;
    for (const auto& [frame, call] : std::exchange(open_, {})) tally(call);
    call_ = nullptr;
    py::list rows;
    for (std::size_t function = 0; function < paths_.size(); ++function) {
      for (const auto& [bits, path] : paths_[function]) {
        rows.append(py::make_tuple(function, py::bytes(bits), path.calls, path.arguments.read(),
                                   path.results.read(), path.errors.read(), path.origins));
      }
    }
    return rows;
  }

  int test = -1;
  PyObject* test_code = nullptr;  // only compared

 private:
  void tally(const Call& call) {
    if (call.function >= paths_.size()) paths_.resize(call.function + 1);
    PathRecord& path = paths_[call.function][call.statements];
    ++path.calls;
    path.arguments.add(call.arguments);
    (call.raised ? path.errors : path.results).add(call.result);
    if (path.origins.empty() || *path.origins.rbegin() != call.origin)
      path.origins.insert(call.origin);
  }

  Origin origin_of(PyFrameObject* frame) const {
    bool is_direct = true;
    // A running frame and its code are kept alive by the interpreter.
    for (frame = PyFrame_GetBack(frame); frame != nullptr; frame = PyFrame_GetBack(frame)) {
      Py_DECREF(frame);
      if (const auto caller = open_.find(frame); caller != open_.end()) {
        const auto [its_test, line, was_direct] = caller->second.origin;
        return {test, its_test == test ? line : 0, false};
      }
      PyCodeObject* code = PyFrame_GetCode(frame);
      Py_DECREF(code);
      if (reinterpret_cast<PyObject*>(code) == test_code)
        return {test, PyFrame_GetLineNumber(frame), is_direct};
      is_direct = is_direct && is_test_code(text_of(code->co_filename).value_or(""));
    }
    return {test, 0, false};
  }

  using Calls = std::unordered_map<PyFrameObject*, Call>;
  Calls open_;
  std::vector<Calls::node_type> spare_;
  PyFrameObject* frame_ = nullptr;
  Call* call_ = nullptr;  // of `frame_`
  std::vector<std::unordered_map<std::string, PathRecord>> paths_;
} watcher;

PyObject* enter(PyObject* /*self*/, PyObject* const* arguments, Py_ssize_t count) {
  watcher.enter(PyLong_AsSize_t(arguments[0]), arguments + 1, count - 1);
  Py_RETURN_NONE;
}

PyObject* step(PyObject* /*self*/, PyObject* number) {
  if (Call* call = watcher.present()) {
    const std::size_t statement = PyLong_AsSize_t(number);
    std::string& bits = call->statements;
    if (bits.size() <= statement / 8) bits.resize(statement / 8 + 1);
    bits[statement / 8] = static_cast<char>(bits[statement / 8] | 1 << statement % 8);
  }
  Py_RETURN_NONE;
}

PyObject* give(PyObject* /*self*/, PyObject* result) {
  if (Call* call = watcher.present()) {
    call->result.clear();
    append_glimpse(call->result, result);
  }
  return Py_NewRef(result);
}

PyObject* fail(PyObject* /*self*/, PyObject* /*none*/) {
  std::array<PyObject*, 3> parts{};
  PyErr_GetExcInfo(&parts[0], &parts[1], &parts[2]);
  Call* call = watcher.present();
  if (call != nullptr && parts[1] != nullptr && PyExceptionInstance_Check(parts[1]) &&
      parts[0] != PyExc_GeneratorExit) {
    call->raised = true;
    call->result = Py_TYPE(parts[1])->tp_name;
    if (PyObject* arguments = reinterpret_cast<PyBaseExceptionObject*>(parts[1])->args) {
      append_glimpse(call->result, arguments);
    }
  }
  for (PyObject* part : parts) Py_XDECREF(part);
  Py_RETURN_NONE;
}

PyObject* leave(PyObject* /*self*/, PyObject* /*none*/) {
  watcher.leave();
  Py_RETURN_NONE;
}

}  // namespace

void add_call_watcher(py::module_& module) {
  static std::array methods{
      PyMethodDef{"probe_enter", reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(enter)),
                  METH_FASTCALL, nullptr},
      PyMethodDef{"probe_step", step, METH_O, nullptr},
      PyMethodDef{"probe_give", give, METH_O, nullptr},
      PyMethodDef{"probe_fail", fail, METH_NOARGS, nullptr},
      PyMethodDef{"probe_leave", leave, METH_NOARGS, nullptr},
      PyMethodDef{}};
  PyModule_AddFunctions(module.ptr(), methods.data());
  module.def("watch_test", [](int test, py::handle code) {
    watcher.test = test;
    watcher.test_code = code.ptr();
  });
  module.def("watched_paths", [] { return watcher.read(); });
}

}  // namespace gen_tests
