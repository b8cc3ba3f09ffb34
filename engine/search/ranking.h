#pragma once

#include "engine/search/fitness.h"

namespace gen_tests {

struct Ranked {
  Candidate candidate;
  int front = 0;
  double spread = 0;    // higher is rarer within the front
  int goal = no_index;  // in front 0: a goal for which this test is the best
};

// MOSA's preference sorting over `goals`, and survivor selection. Front 0 holds the best test
// for each goal and always survives whole; Pareto fronts fill what is left of `size`, and the
// last is cut by epsilon dominance.
std::vector<Ranked> select_survivors(const std::vector<Candidate>& tests,
                                     std::span<const int> goals, Fitness& fitness,
                                     std::size_t size);

}  // namespace gen_tests
