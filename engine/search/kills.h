#pragma once

#include "engine/model/trace.h"

namespace gen_tests {

// True if the assertion for `fact` would fail in a run that gave `other`.
bool contradicts(const Trace& other, const Fact& fact);

// True if a test that asserts all the facts of `original` fails on the mutant.
bool kills(const Trace& original, const Trace& mutated);

// True if it fails whatever it asserts, because the mutant raises, hangs or crashes.
bool ends_differently(const Trace& original, const Trace& mutated);

}  // namespace gen_tests
