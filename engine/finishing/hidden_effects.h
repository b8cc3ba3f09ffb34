// Gives something to assert to a test whose last call keeps its effect to itself.
#pragma once

#include "engine/finishing/referee.h"

namespace gen_tests {

class HiddenEffects {
 public:
  HiddenEffects(const Catalog& catalog, Runner& runner, Referee& referee,
                const std::vector<KeptTest>& suite, double deadline)
      : catalog_(catalog), runner_(runner), referee_(referee), suite_(suite), deadline_(deadline) {}

  // Goes on to ask the object a question. False if none has an answer.
  bool show_by_query(KeptTest& kept);
  // The call may rightly do nothing. A test in which it does something then tells how to see that.
  void show_by_contrast(KeptTest& kept);

 private:
  const Catalog& catalog_;
  Runner& runner_;
  Referee& referee_;
  const std::vector<KeptTest>& suite_;
  double deadline_;
};

}  // namespace gen_tests
