#include "python_bridge/native/worker/sketch.h"

#include <algorithm>
#include <bit>
#include <string>
#include <string_view>
#include <utility>

#include "python_bridge/native/probes/values.h"

namespace gen_tests {
namespace {

constexpr int most_parts = 1500;
constexpr int deepest = 40;
constexpr Py_ssize_t largest_buffer = 1 << 16;

// Classes written in Python inherit their hidden state from this one.
PyTypeObject* native_base(PyTypeObject* type) {
  static const destructor of_python_classes = [] {
    PyObject* made = PyErr_NewException("gen_tests.Probe", nullptr, nullptr);
    return made == nullptr ? nullptr : reinterpret_cast<PyTypeObject*>(made)->tp_dealloc;
  }();
  while (type->tp_dealloc == of_python_classes && type->tp_base != nullptr) type = type->tp_base;
  return type;
}

std::uint64_t digest_of(std::string_view text) { return std::hash<std::string_view>()(text); }

}  // namespace

void Sketcher::begin() {
  state_ = 0;
  parts_left_ = most_parts;
  visited_.clear();
}

void Sketcher::mix(std::uint64_t word) {
  state_ = (state_ ^ word) * 0x9e3779b97f4a7c15ULL + 1;
  state_ ^= state_ >> 29U;
}

void Sketcher::mix_hash(hashfunc hash, PyObject* object) {
  const Py_hash_t value = hash(object);
  if (value == -1) PyErr_Clear();
  mix(static_cast<std::uint64_t>(value));
}

bool Sketcher::add_scalar(PyObject* object) {
  if (PyUnicode_CheckExact(object) || PyBytes_CheckExact(object)) {
    mix_hash(PyObject_Hash, object);
  } else if (PyLong_CheckExact(object) || PyBool_Check(object)) {
    int overflow = 0;
    mix(static_cast<std::uint64_t>(PyLong_AsLongLongAndOverflow(object, &overflow)));
    if (overflow != 0) mix_hash(PyObject_Hash, object);
  } else if (PyFloat_CheckExact(object)) {
    mix(std::bit_cast<std::uint64_t>(PyFloat_AS_DOUBLE(object)));
  } else if (PyType_Check(object)) {
    mix(digest_of(reinterpret_cast<PyTypeObject*>(object)->tp_name));
  } else if (PyFunction_Check(object)) {
    mix_hash(PyObject_Hash, reinterpret_cast<PyFunctionObject*>(object)->func_qualname);
  } else {
    return object == Py_None || PyModule_Check(object) || PyCode_Check(object) ||
           PyCFunction_Check(object) || PyTraceBack_Check(object) || PyGen_Check(object);
  }
  return true;
}

// This ends cycles, and tells a result that is an argument from a copy of it.
bool Sketcher::is_repeat(PyObject* object) {
  if (Py_REFCNT(object) == 1) return false;
  const auto place = std::ranges::find(visited_, object);
  if (place != visited_.end()) {
    mix(static_cast<std::uint64_t>(place - visited_.begin()));
    return true;
  }
  visited_.push_back(object);
  return false;
}

// Sets of objects are ordered by address.
void Sketcher::add_set(PyObject* set) {
  const std::uint64_t before = state_;
  std::uint64_t sum = 0;
  PyObject* members = PySet_Type.tp_iter(set);
  while (PyObject* member = members == nullptr ? nullptr : PyIter_Next(members)) {
    state_ = 0;
    add(member);
    sum += state_;
    Py_DECREF(member);
  }
  Py_XDECREF(members);
  state_ = before;
  mix(sum);
}

// What the collector cannot see: the digits of a date or a decimal, the cells of an array.
void Sketcher::add_native_state(PyObject* object) {
  PyTypeObject* base = native_base(Py_TYPE(object));
  if (base == &PyBaseObject_Type || PyList_Check(object) || PyTuple_Check(object)) return;
  const std::string_view name = base->tp_name;
  if (name.starts_with("_io.") || name.starts_with("sqlite3.")) {
    parts_left_ = -1;
  } else if (base->tp_as_buffer != nullptr && base->tp_as_buffer->bf_getbuffer != nullptr) {
    Py_buffer view{};
    if (base->tp_as_buffer->bf_getbuffer(object, &view, PyBUF_FULL_RO) != 0) {
      PyErr_Clear();
      parts_left_ = -1;
      return;
    }
    std::string bytes(std::min(view.len, largest_buffer), 0);
    if (PyBuffer_ToContiguous(bytes.data(), &view, std::ssize(bytes), 'C') != 0) {
      PyErr_Clear();
      parts_left_ = -1;
    }
    mix(digest_of(bytes));
    for (int axis = 0; view.shape != nullptr && axis < view.ndim; ++axis) mix(view.shape[axis]);
    PyBuffer_Release(&view);
  } else if (base->tp_hash != PyBaseObject_Type.tp_hash && !PyMethod_Check(object) &&
             base->tp_hash != PyObject_HashNotImplemented) {
    mix_hash(base->tp_hash, object);
  }
}

void Sketcher::add(PyObject* object) {
  if (depth_ > deepest) parts_left_ = -1;
  if (--parts_left_ < 0) return;
  mix(digest_of(Py_TYPE(object)->tp_name));
  if (add_scalar(object) || is_repeat(object)) return;
  ++depth_;
  if (PyDict_Check(object)) {
    PyObject* key = nullptr;
    PyObject* value = nullptr;
    for (Py_ssize_t at = 0; parts_left_ >= 0 && PyDict_Next(object, &at, &key, &value) != 0;) {
      add(key);
      add(value);
    }
  } else if (is_set(object)) {
    add_set(object);
  } else {
    add_native_state(object);
  }
  if (PyObject_IS_GC(object) != 0 && !PyDict_CheckExact(object) && !is_set(object)) {
    const auto visit = [](PyObject* part, void* self) {
      auto* sketcher = static_cast<Sketcher*>(self);
      sketcher->add(part);
      return sketcher->parts_left_ < 0 ? 1 : 0;
    };
    Py_TYPE(object)->tp_traverse(object, visit, this);
  }
  mix(static_cast<std::uint64_t>(depth_--));
}

}  // namespace gen_tests
