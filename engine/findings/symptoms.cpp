#include "engine/findings/symptoms.h"

#include <array>

namespace gen_tests {
namespace {

struct Sign {
  std::string_view error;
  std::string_view words;  // a part of Python's message
  Symptom symptom;
};

// The first that fits applies.
constexpr std::array signs{
    Sign{"NameError", "", Symptom::UnboundName},
    Sign{"UnboundLocalError", "", Symptom::UnboundName},
    Sign{"IndexError", "", Symptom::BadIndex},
    Sign{"KeyError", "", Symptom::MissingKey},
    Sign{"ZeroDivisionError", "", Symptom::ZeroDivisor},
    Sign{"DivisionByZero", "", Symptom::ZeroDivisor},
    Sign{"InvalidOperation", "DivisionUndefined", Symptom::ZeroDivisor},
    Sign{"StopIteration", "", Symptom::NoItems},
    Sign{"RuntimeError", "raised StopIteration", Symptom::NoItems},
    Sign{"RuntimeError", "during iteration", Symptom::ChangedInLoop},
    Sign{"ValueError", "arg is an empty sequence", Symptom::NoItems},
    Sign{"ValueError", "iterable argument is empty", Symptom::NoItems},
    Sign{"ValueError", "math domain error", Symptom::OutsideDomain},
    Sign{"ValueError", "expected a positive input", Symptom::OutsideDomain},
    Sign{"ValueError", "", Symptom::Refusal},
    Sign{"OverflowError", "", Symptom::Refusal},
    Sign{"UnicodeEncodeError", "", Symptom::Refusal},
    Sign{"UnicodeDecodeError", "", Symptom::Refusal},
    Sign{"TypeError", "of empty", Symptom::NoItems},
    Sign{"TypeError", "NoneType", Symptom::NoneUsed},
    Sign{"TypeError", "", Symptom::WrongType},
    Sign{"AttributeError", "NoneType", Symptom::NoneUsed},
    Sign{"AttributeError", "", Symptom::WrongType},
    Sign{"AssertionError", "", Symptom::Assertion},
    Sign{"RecursionError", "", Symptom::Recursion},
};

}  // namespace

Symptom symptom_of(const Trace& trace) {
  if (trace.outcome == Outcome::Timeout) return Symptom::Hang;
  if (trace.outcome == Outcome::Crashed) return Symptom::Crash;
  if (trace.outcome != Outcome::Failed) return Symptom::Unrelated;
  for (const Sign& sign : signs) {
    if (trace.error.text() == sign.error && trace.message.find(sign.words) != std::string::npos)
      return sign.symptom;
  }
  return Symptom::Unrelated;
}

}  // namespace gen_tests
