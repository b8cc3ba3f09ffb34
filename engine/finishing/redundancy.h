// Moves requirements between tests, so that fewer and better tests meet them.
#pragma once

#include "engine/finishing/referee.h"

namespace gen_tests {

class Redundancy {
 public:
  Redundancy(const Catalog& catalog, Runner& runner, Referee& referee, std::vector<KeptTest>& suite)
      : catalog_(catalog), runner_(runner), referee_(referee), suite_(suite) {}

  // Sorts the suite, best first, and drops each test whose requirements others meet.
  void drop_redundant(double deadline);
  // A silent test is not written. So another test that closes its goals must go on closing them,
  // as one does that makes a failed login and is then refused.
  void share_goals_of_silent_tests();
  // Gives each mutant to a test that kills it, if there is one.
  void rehome(const std::vector<int>& mutants, double deadline);

 private:
  void index_by_goal();
  KeptTest* find_substitute(const KeptTest& leaving, int goal,
                            const std::function<bool(const Evaluated&)>& meets);
  bool hand_over(KeptTest& leaving, double deadline);

  const Catalog& catalog_;
  Runner& runner_;
  Referee& referee_;
  std::vector<KeptTest>& suite_;
  std::vector<std::vector<KeptTest*>> closing_;  // by goal
};

}  // namespace gen_tests
