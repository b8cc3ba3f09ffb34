#include "python_bridge/native/probes/distance.h"

#include <algorithm>
#include <cmath>

#include "python_bridge/native/probes/values.h"

namespace gen_tests {
namespace {

constexpr std::size_t most_members = 24;
constexpr std::size_t most_characters = 64;
constexpr double farthest = 1e15;
// Farther than any near miss, so that the right type always looks like progress.
constexpr double other_type = 1000;

double bounded(double distance) {
  if (!(distance <= farthest)) return farthest;
  return distance > 0 ? distance : 1;
}

bool is_sequence(PyObject* object) { return PyList_Check(object) || PyTuple_Check(object); }

double gap(PyObject* left, PyObject* right, int depth) {
  if (left == right) return 0;
  const auto a = number_of(left);
  const auto b = number_of(right);
  if (a && b) return std::abs(*a - *b);
  const auto s = text_of(left);
  const auto t = text_of(right);
  if (s && t) return *s == *t ? 0 : distance_between_texts(*s, *t);
  if (a || b || s || t) return other_type;
  const Py_ssize_t left_size = known_length(left);
  const Py_ssize_t right_size = known_length(right);
  if (left_size < 0 || right_size < 0 || depth > 2) return 1;
  auto total = static_cast<double>(std::abs(left_size - right_size));
  if (!is_sequence(left) || !is_sequence(right)) return total + 0.5;
  const Py_ssize_t shared = std::min({left_size, right_size, Py_ssize_t{most_members}});
  for (Py_ssize_t i = 0; i < shared; ++i) {
    const double part =
        gap(PySequence_Fast_GET_ITEM(left, i), PySequence_Fast_GET_ITEM(right, i), depth + 1);
    total += part / (part + 1);
  }
  return total;
}

}  // namespace

double distance_between_texts(std::string_view left, std::string_view right) {
  const std::size_t shared = std::min(left.size(), right.size());
  auto total = static_cast<double>(std::max(left.size(), right.size()) - shared);
  for (std::size_t i = 0; i < std::min(shared, most_characters); ++i) {
    const double step = std::abs(left[i] - right[i]);
    total += step / (step + 1);
  }
  return bounded(total);
}

double distance_to_equal(PyObject* left, PyObject* right) { return bounded(gap(left, right, 0)); }

double distance_to_reorder(PyObject* left, PyObject* right) {
  const auto a = number_of(left);
  const auto b = number_of(right);
  if (!a || !b) return text_of(left) || is_sequence(left) ? distance_to_equal(left, right) : 1;
  constexpr double just_past = 1e-6;
  return bounded(std::abs(*a - *b) + just_past);
}

double distance_to_member(PyObject* item, PyObject* container) {
  const auto part = text_of(item);
  if (const auto whole = text_of(container); whole && part) {
    double nearest = distance_between_texts(*part, whole->substr(0, part->size()));
    for (std::size_t at = 1; at < std::min(whole->size(), most_characters); ++at) {
      nearest = std::min(nearest, distance_between_texts(*part, whole->substr(at, part->size())));
    }
    return nearest;
  }
  double nearest = known_length(container) < 0 ? 1 : 2 * other_type;
  for (PyObject* member : some_members(container)) {
    nearest = std::min(nearest, distance_to_equal(item, member));
  }
  return nearest;
}

double distance_to_false(PyObject* object) {
  if (const auto number = number_of(object)) return bounded(std::abs(*number));
  return bounded(static_cast<double>(known_length(object)));
}

std::vector<PyObject*> some_members(PyObject* container) {
  std::vector<PyObject*> members;
  if (is_sequence(container)) {
    PyObject** first = PySequence_Fast_ITEMS(container);
    members.assign(first, first + std::min<std::size_t>(Py_SIZE(container), most_members));
  } else if (PyDict_Check(container)) {
    PyObject* key = nullptr;
    for (Py_ssize_t at = 0;
         members.size() < most_members && PyDict_Next(container, &at, &key, nullptr) != 0;) {
      members.push_back(key);
    }
  } else if (PyObject* iterator =
                 PyAnySet_CheckExact(container) ? PyObject_GetIter(container) : nullptr) {
    while (PyObject* member = members.size() < most_members ? PyIter_Next(iterator) : nullptr) {
      members.push_back(member);
      Py_DECREF(member);  // the set still holds it
    }
    Py_DECREF(iterator);
  }
  return members;
}

}  // namespace gen_tests
