// The probe of a fault goal, which measures how far an operand is from making its operation fail.
// `syntax/hazards.py` packs its first argument.
#include <algorithm>
#include <cmath>

#include "python_bridge/native/probes/recorder.h"
#include "python_bridge/native/probes/values.h"

namespace gen_tests {
namespace {

enum Hazard : unsigned { Zero, NotPositive, Negative, TooShort };
constexpr unsigned hazard_bits = 4;

std::optional<double> distance_to_fault(unsigned hazard, PyObject* operand) {
  if (hazard >= TooShort) {
    const Py_ssize_t length = known_length(operand);
    if (length < 0) return std::nullopt;
    return std::max(0.0, static_cast<double>(length) - (hazard - TooShort));
  }
  const std::optional<double> number = number_of(operand);
  if (!number || !std::isfinite(*number)) return std::nullopt;
  if (hazard == Zero) return std::abs(*number);
  if (hazard == Negative && *number >= 0) return *number + 1;
  return std::max(*number, 0.0);
}

}  // namespace

PyObject* watch_hazard(PyObject* /*self*/, PyObject* const* arguments, Py_ssize_t /*count*/) {
  const std::size_t code = PyLong_AsSize_t(arguments[0]);
  if (const std::size_t goal = code >> hazard_bits; recorder.wants(goal)) {
    const auto hazard = static_cast<unsigned>(code % (1U << hazard_bits));
    if (const auto distance = distance_to_fault(hazard, arguments[1]))
      recorder.reach(goal, *distance);
  }
  return Py_NewRef(arguments[1]);
}

}  // namespace gen_tests
