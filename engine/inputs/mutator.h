#pragma once

#include "engine/inputs/hint_follower.h"

namespace gen_tests {

// The variation operators that all algorithms share.
class Mutator {
 public:
  Mutator(const Catalog& catalog, const Options& options, const Knowledge& knowledge,
          ValueFactory& values, TestFactory& tests, Random& random);

  // `hints` come from a run of this test or of its parent. Those about `goal` are preferred.
  void mutate(Test& test, std::span<const Hint> hints, int goal = no_index);
  // Cuts both parents at the same relative point and swaps their tails.
  std::pair<Test, Test> cross(const Test& first, const Test& second);
  // Makes a test fit to run: within its limits, and not empty.
  void repair(Test& test);

 private:
  bool follow_a_hint(Test& test, std::span<const Hint> hints, int goal);
  void mutate_values(Test& test);
  void mutate_statements(Test& test);
  bool delete_statements(Test& test);
  bool change_statements(Test& test);
  bool insert_statements(Test& test);
  void change_statement(Test& test, std::size_t position);
  void change_value(Value& value, bool is_optional, const Place& place);
  void change_collection(Value& collection, const Place& place);
  std::size_t runnable_length(const Test& test, int attempt) const;

  const Catalog& catalog_;
  const Options& options_;
  const Knowledge& knowledge_;
  ValueFactory& values_;
  TestFactory& tests_;
  Random& random_;
  HintFollower follower_;
};

}  // namespace gen_tests
