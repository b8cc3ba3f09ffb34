#pragma once

#include "engine/search/search.h"

namespace gen_tests {

// The alternating variable method (Korel, 1990) on the test that is nearest to an open goal.
// The variables are its numbers, the characters of its texts, and the lengths of its texts
// and collections.
class LocalSearch {
 public:
  explicit LocalSearch(Search& search);

  // Tunes one near miss, unless local search has had its share. Returns the improved test.
  Candidate improve_one();

 private:
  struct Variable;
  std::vector<Variable> variables_of(const Test& test);
  bool move(const Variable& variable, double step);
  bool try_step(const Variable& variable, double step);
  bool is_over() const;

  Search& search_;
  std::vector<double> tried_at_;  // for each goal, the distance at which it was last given up
  std::int64_t spent_ = 0;
  int goal_ = no_index;
  Candidate current_;
  double distance_ = 0;
  int tries_left_ = 0;
};

}  // namespace gen_tests
