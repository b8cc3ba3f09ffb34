#include "python_bridge/native/probes/values.h"

#include <algorithm>

#include "engine/writing/literal.h"
#include "engine/writing/printer.h"

namespace gen_tests {
namespace {

constexpr int size_of_part = 4;
constexpr int deepest = 8;

class Converter {
 public:
  Converter(int size, const ConvertOther& other) : size_left_(size), other_(other) {}

  std::optional<Value> convert(PyObject* object, int depth) {
    size_left_ -= size_of_part;
    if (size_left_ < 0 || depth > deepest) return std::nullopt;
    if (object == Py_None) return Value::of(Kind::None);
    if (PyBool_Check(object)) return Value::of_bool(object == Py_True);
    if (PyFloat_CheckExact(object)) return Value::of_float(PyFloat_AS_DOUBLE(object));
    if (PyLong_CheckExact(object)) {
      int overflow = 0;
      const auto number = PyLong_AsLongLongAndOverflow(object, &overflow);
      if (overflow == 0) return Value::of_int(number);
    }
    if (PyUnicode_CheckExact(object) || PyBytes_CheckExact(object)) {
      const auto text = known_length(object) <= size_left_ ? text_of(object) : std::nullopt;
      if (!text) return std::nullopt;
      size_left_ -= static_cast<int>(text->size());
      return Value::of_text(std::string(*text), PyBytes_Check(object) ? Kind::Bytes : Kind::Str);
    }
    if (PyList_CheckExact(object)) return collection(Kind::List, object, depth);
    if (PyTuple_CheckExact(object)) return collection(Kind::Tuple, object, depth);
    if (PyDict_CheckExact(object)) return collection(Kind::Dict, object, depth);
    if (PyAnySet_CheckExact(object)) return collection(Kind::Set, object, depth);
    std::optional<Value> other = other_ ? other_(object) : std::nullopt;
    if (other) size_left_ -= static_cast<int>(other->text.size() / 2);
    return other;
  }

 private:
  std::optional<Value> collection(Kind kind, PyObject* object, int depth) {
    if (known_length(object) * size_of_part > size_left_) return std::nullopt;
    PyObject* members = kind == Kind::Dict ? PyDict_Items(object) : PySequence_List(object);
    if (members == nullptr) {
      PyErr_Clear();
      return std::nullopt;
    }
    std::optional<Value> value = Value::of(kind);
    const auto add = [&](PyObject* member) {
      std::optional<Value> item = value ? convert(member, depth + 1) : std::nullopt;
      if (item) value->items.push_back(std::move(*item));
      if (!item) value.reset();
    };
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(members); ++i) {
      PyObject* member = PyList_GET_ITEM(members, i);
      if (kind == Kind::Dict) add(PyTuple_GET_ITEM(member, 0));
      add(kind == Kind::Dict ? PyTuple_GET_ITEM(member, 1) : member);
    }
    Py_DECREF(members);
    if (value && kind == Kind::Set) {
      std::ranges::sort(value->items, {}, [](const Value& item) { return print(literal(item)); });
    }
    return value;
  }

  int size_left_;
  const ConvertOther& other_;
};

}  // namespace

std::optional<std::string_view> text_of(PyObject* object) {
  if (PyBytes_Check(object)) {
    return std::string_view(PyBytes_AS_STRING(object), PyBytes_GET_SIZE(object));
  }
  if (!PyUnicode_Check(object)) return std::nullopt;
  Py_ssize_t size = 0;
  if (const char* bytes = PyUnicode_AsUTF8AndSize(object, &size)) {
    return std::string_view(bytes, size);
  }
  PyErr_Clear();  // a lone surrogate
  return std::nullopt;
}

std::optional<double> number_of(PyObject* object) {
  if (PyLong_Check(object)) {
    const double number = PyLong_AsDouble(object);
    if (number != -1 || PyErr_Occurred() == nullptr) return number;
    PyErr_Clear();
    return std::nullopt;
  }
  // The slot rules out most types without a walk over their bases.
  const PyNumberMethods* number = Py_TYPE(object)->tp_as_number;
  if (number != nullptr && number->nb_float != nullptr && PyFloat_Check(object)) {
    return PyFloat_AS_DOUBLE(object);
  }
  return std::nullopt;
}

Py_ssize_t known_length(PyObject* object) {
  if (PyUnicode_Check(object)) return PyUnicode_GET_LENGTH(object);
  if (PyList_Check(object) || PyTuple_Check(object) || PyBytes_Check(object)) {
    return Py_SIZE(object);
  }
  if (PyDict_Check(object)) return PyDict_GET_SIZE(object);
  return is_set(object) ? PySet_GET_SIZE(object) : -1;
}

bool is_set(PyObject* object) {
  const PySequenceMethods* sequence = Py_TYPE(object)->tp_as_sequence;
  return sequence != nullptr && sequence->sq_contains != nullptr && PyAnySet_Check(object);
}

std::optional<Value> to_value(PyObject* object, int size, const ConvertOther& other) {
  return Converter(size, other).convert(object, 0);
}

}  // namespace gen_tests
