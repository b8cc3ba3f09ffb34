// What can be said of a test from its own text. Nothing here comes from the code under test.
#pragma once

#include "engine/finishing/suite.h"

namespace gen_tests {

// What it calls: `cart_add`.
std::string subject_words(const Catalog& catalog, const Case& test);

struct Circumstance {
  // A faint one is about the form of a value, such as a sign in it, and seldom the point.
  enum class Weight : std::uint8_t { Special, Ordinary, Faint };

  std::string phrase;  // `with_empty_name`, `after_add`
  Weight weight = Weight::Ordinary;

  bool is_special() const { return weight == Weight::Special; }
};
// The most telling come first.
std::vector<Circumstance> circumstances(const Catalog& catalog, const Test& test);

}  // namespace gen_tests
