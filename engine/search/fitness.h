#pragma once

#include <span>

#include "engine/model/catalog.h"
#include "engine/search/candidate.h"

namespace gen_tests {

inline double normalise(double distance) { return distance / (distance + 1); }

// Approach level plus normalised branch distance. Zero only if the test closes the goal.
class Fitness {
 public:
  static constexpr double unreached = 1000;  // the goal's function never ran
  static constexpr double hit_by_junk = 1e-12;

  explicit Fitness(const std::vector<Goal>& goals);

  void evaluate(const Evaluated& test, std::span<const int> goals, std::span<double> into);
  double of(const Evaluated& test, int goal);

 private:
  struct Ancestor {
    int goal;
    int level;
  };
  double lookup(const Evaluated& test, int goal) const;

  const std::vector<Goal>& goals_;
  std::vector<std::vector<Ancestor>> ancestors_;  // nearest first
  std::vector<const Reach*> reach_of_;            // all null between calls
};

}  // namespace gen_tests
