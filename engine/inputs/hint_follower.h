#pragma once

#include "engine/inputs/test_factory.h"

namespace gen_tests {

// Edits a test so that the code gets what it asked for in an earlier run.
class HintFollower {
 public:
  HintFollower(const Catalog& catalog, ValueFactory& values, TestFactory& tests, Random& random)
      : catalog_(catalog), values_(values), tests_(tests), random_(random) {}

  // False if nothing in the test could be related to the hint.
  bool follow(Test& test, const Hint& hint);

 private:
  template <class Predicate>
  Value* pick(Test& test, const Predicate& matches);
  bool replace_equal(Test& test, const Value& seen, Value wanted);
  bool replace_text(Test& test, const Value& seen, const Value& wanted);
  bool replace_number(Test& test, const Value& seen, const Value& wanted);
  bool replace_digits(Test& test, double seen, double wanted);
  bool resize(Test& test, Value& sized, double length);
  bool add_member(Test& test, const Hint& hint);

  const Catalog& catalog_;
  ValueFactory& values_;
  TestFactory& tests_;
  Random& random_;
};

}  // namespace gen_tests
