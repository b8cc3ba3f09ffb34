#pragma once

#include "engine/model/trace.h"

namespace gen_tests {

// What went wrong, as far as that bears on whose fault it is. The likeliest faults come first.
enum class Symptom : std::uint8_t {
  Crash,
  UnboundName,
  WrongResult,  // a contract or an oracle is broken
  BadIndex,
  NoItems,  // `max([])`, or `next` of a spent iterator
  ZeroDivisor,
  OutsideDomain,  // of a mathematical function
  ChangedInLoop,  // a collection changed its size while it was iterated
  NoneUsed,
  MissingKey,
  WrongType,
  Refusal,  // how Python itself turns a value down, as with `int("a")`
  Assertion,
  Recursion,
  Hang,
  Unrelated,  // the world's doing, or another library's refusal
};

// Only a trace that `explains` has the message that tells some of them apart.
Symptom symptom_of(const Trace& trace);

}  // namespace gen_tests
