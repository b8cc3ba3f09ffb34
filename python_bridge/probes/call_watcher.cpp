#include "python_bridge/probes/call_watcher.h"

#include <frameobject.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <ranges>
#include <unordered_map>

#include "python_bridge/probes/glimpse.h"
#include "python_bridge/probes/values.h"

namespace py = pybind11;

namespace gen_tests {
namespace {

// Most calls repeat a recent one, and this finds that out without a search.
bool is_recent(const void* owner, std::uint64_t hash) {
  static std::array<std::uint64_t, 4096> recent;
  const std::uint64_t key = blend(hash, reinterpret_cast<std::uintptr_t>(owner));
  return std::exchange(recent[key % recent.size()], key) == key;
}

// Counts distinct values by their smallest hashes: exactly at first, then to within some 6%.
class Tally {
 public:
  template <class Spell>
  void add(std::uint64_t hash, const Spell& spell) {
    if (is_recent(this, hash) || (smallest_.size() == exact && hash >= smallest_.back())) return;
    const auto place = std::ranges::lower_bound(smallest_, hash);
    if (place != smallest_.end() && *place == hash) return;
    smallest_.insert(place, hash);
    if (smallest_.size() > exact) smallest_.pop_back();
    if (samples_.size() == most_samples) return;
    if (const std::string text = spell(); std::ranges::count(samples_, text) == 0)
      samples_.push_back(text);
  }

  py::tuple read() const {
    if (smallest_.size() < exact) return py::make_tuple(smallest_.size(), samples_);
    const double share = static_cast<double>(smallest_.back()) / static_cast<double>(UINT64_MAX);
    return py::make_tuple(std::llround((exact - 1) / share), samples_);
  }

 private:
  static constexpr std::size_t exact = 256;
  static constexpr std::size_t most_samples = 5;
  std::vector<std::uint64_t> smallest_;
  std::vector<std::string> samples_;
};

// The test, its line (0 in set-up or another thread), and whether only test code lay between.
using Origin = std::tuple<int, int, bool>;

// Tests run one after another, so a repeat is among the last few.
class Origins {
 public:
  void add(const Origin& origin) {
    for (const Origin& known : std::views::reverse(all_)) {
      if (known == origin) return;
      if (std::get<0>(known) < std::get<0>(origin)) break;
    }
    all_.push_back(origin);
  }

  std::vector<Origin> read() const {
    std::vector<Origin> sorted = all_;
    std::ranges::sort(sorted);
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
    return sorted;
  }

 private:
  std::vector<Origin> all_;
};

struct PathRecord {
  std::int64_t calls = 0;
  Tally arguments;
  Tally results;
  Tally errors;
  Origins origins;
};

// One bit a statement. Few functions need more than the first word.
struct Path {
  std::uint64_t first = 1;  // the first statement always runs, and so has no probe
  std::vector<std::uint64_t> rest;

  void add(std::size_t statement) {
    const std::size_t word = statement / 64;
    if (rest.size() < word) rest.resize(word);
    (word == 0 ? first : rest[word - 1]) |= std::uint64_t{1} << statement % 64;
  }

  std::vector<std::size_t> statements() const {
    std::vector<std::size_t> taken;
    for (std::size_t word = 0; word <= rest.size(); ++word) {
      for (auto bits = word == 0 ? first : rest[word - 1]; bits != 0; bits &= bits - 1)
        taken.push_back(64 * word + std::countr_zero(bits));
    }
    return taken;
  }

  auto operator<=>(const Path&) const = default;
};

struct Call {
  std::size_t function = 0;
  Path path;
  Glimpse arguments;
  Glimpse result;     // or the arguments of the error
  std::string error;  // its class
  Origin origin;

  void clear() {
    path = {};
    arguments.clear();
    result.clear();
    error.clear();
  }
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
  void begin_test(int test, PyObject* code) {
    test_ = test;
    test_code_ = code;
    test_lines_.clear();
  }

  void enter(std::size_t function, PyObject* const* arguments, Py_ssize_t count) {
    PyFrameObject* frame = PyEval_GetFrame();
    if (test_ < 0 || frame == nullptr) return;
    const Origin origin = origin_of(frame);  // it may collect garbage, and so run other calls
    Call& call = open(frame);
    call.clear();  // a call that never ended may have had a frame at this address
    call.function = function;
    call.origin = origin;
    for (Py_ssize_t i = 0; i < count; ++i) call.arguments.add(arguments[i]);
    frame_ = frame;
    call_ = &call;
  }

  Call* present() { return call_of(PyEval_GetFrame()); }

  void leave() {
    if (present() == nullptr) return;
    tally(*call_);
    spare_.push_back(open_.extract(frame_));
    call_ = nullptr;
  }

  py::list read() {
    test_ = -1;
    for (auto& [frame, call] : std::exchange(open_, {})) tally(call);
    call_ = nullptr;
    py::list rows;
    for (std::size_t function = 0; function < paths_.size(); ++function) {
      for (const auto& [path, seen] : paths_[function]) {
        rows.append(py::make_tuple(function, path.statements(), seen.calls, seen.arguments.read(),
                                   seen.results.read(), seen.errors.read(), seen.origins.read()));
      }
    }
    return rows;
  }

 private:
  Call* call_of(PyFrameObject* frame) {
    if (frame != frame_) {
      const auto found = open_.find(frame_ = frame);
      call_ = found == open_.end() ? nullptr : &found->second;
    }
    return call_;
  }

  Call& open(PyFrameObject* frame) {
    if (spare_.empty()) return open_[frame];
    spare_.back().key() = frame;
    Call& call = open_.insert(std::move(spare_.back())).position->second;
    spare_.pop_back();
    return call;
  }

  void tally(Call& call) {
    if (call.function >= paths_.size()) paths_.resize(call.function + 1);
    if (call.result.is_empty() && call.error.empty()) call.result.add(Py_None);
    PathRecord& seen = paths_[call.function][call.path];
    ++seen.calls;
    seen.arguments.add(call.arguments.fingerprint(), [&] { return call.arguments.text(); });
    std::uint64_t outcome = call.result.fingerprint();
    if (!call.error.empty()) outcome = blend(outcome, std::hash<std::string>()(call.error));
    Tally& outcomes = call.error.empty() ? seen.results : seen.errors;
    outcomes.add(outcome, [&] { return call.error + call.result.text(); });
    seen.origins.add(call.origin);
    call.clear();
  }

  Origin origin_of(PyFrameObject* frame) {
    bool is_direct = true;
    // A running frame and its code are kept alive by the interpreter.
    for (frame = PyFrame_GetBack(frame); frame != nullptr; frame = PyFrame_GetBack(frame)) {
      Py_DECREF(frame);
      if (const Call* caller = call_of(frame)) {
        const auto [its_test, line, was_direct] = caller->origin;
        return {test_, its_test == test_ ? line : 0, false};
      }
      PyCodeObject* code = PyFrame_GetCode(frame);
      Py_DECREF(code);
      if (reinterpret_cast<PyObject*>(code) == test_code_)
        return {test_, line_in_test(frame), is_direct};
      is_direct = is_direct && is_test_code(text_of(code->co_filename).value_or(""));
    }
    return {test_, 0, false};
  }

  // Python finds a line by reading the function's table from its start.
  int line_in_test(PyFrameObject* frame) {
#if PY_VERSION_HEX >= 0x030B0000
    const int instruction = PyFrame_GetLasti(frame);
#else
    const int instruction = frame->f_lasti;
#endif
    const auto [place, is_new] = test_lines_.try_emplace(instruction);
    if (is_new) place->second = PyFrame_GetLineNumber(frame);
    return place->second;
  }

  int test_ = -1;
  PyObject* test_code_ = nullptr;  // only compared
  std::unordered_map<int, int> test_lines_;
  using Calls = std::unordered_map<PyFrameObject*, Call>;
  Calls open_;
  std::vector<Calls::node_type> spare_;
  PyFrameObject* frame_ = nullptr;
  Call* call_ = nullptr;  // of `frame_`
  std::vector<std::map<Path, PathRecord>> paths_;
} watcher;

PyObject* enter(PyObject* /*self*/, PyObject* const* arguments, Py_ssize_t count) {
  watcher.enter(PyLong_AsSize_t(arguments[0]), arguments + 1, count - 1);
  Py_RETURN_NONE;
}

PyObject* step(PyObject* /*self*/, PyObject* number) {
  if (Call* call = watcher.present()) call->path.add(PyLong_AsSize_t(number));
  Py_RETURN_NONE;
}

PyObject* give(PyObject* /*self*/, PyObject* result) {
  if (Call* call = watcher.present()) {
    call->result.clear();
    call->result.add(result);
  }
  return Py_NewRef(result);
}

PyObject* fail(PyObject* /*self*/, PyObject* /*none*/) {
  std::array<PyObject*, 3> parts{};
  PyErr_GetExcInfo(&parts[0], &parts[1], &parts[2]);
  Call* call = watcher.present();
  if (call != nullptr && parts[1] != nullptr && PyExceptionInstance_Check(parts[1]) &&
      parts[0] != PyExc_GeneratorExit) {
    call->error = Py_TYPE(parts[1])->tp_name;
    call->result.clear();
    if (PyObject* arguments = reinterpret_cast<PyBaseExceptionObject*>(parts[1])->args) {
      call->result.add(arguments);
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
  module.def("watch_test", [](int test, py::handle code) { watcher.begin_test(test, code.ptr()); });
  module.def("watched_paths", [] { return watcher.read(); });
}

}  // namespace gen_tests
