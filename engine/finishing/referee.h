// Decides whether another version of a kept test may take its place.
#pragma once

#include <optional>
#include <set>

#include "engine/finishing/runner.h"
#include "engine/finishing/shrinker.h"
#include "engine/search/path_archive.h"

namespace gen_tests {

// A test, with its requirements: the goals and the mutants that the suite relies on it for.
struct KeptTest {
  Candidate observed;
  std::vector<int> goals;
  std::vector<int> mutants;
  std::optional<Path> path;
  bool is_main = false;  // it shows the ordinary use of its last callable
  bool is_shrunk = false;
  bool is_authored = false;  // people wrote its calls, so its values stay
};

// True if the last calls of two runs would get the same assertions.
bool shows_the_same(const Trace& left, const Trace& right);

class Referee {
 public:
  Referee(const Catalog& catalog, Runner& runner, const std::vector<KeptTest>& suite)
      : catalog_(catalog), runner_(runner), suite_(suite) {}

  // The goal that a test must reach to kill it.
  int goal_of(int mutant) const;
  bool is_killed_by(const Evaluated& test, int mutant);
  bool is_kept(const Test& test) const;

  // If `test` meets the requirements of `kept`, it takes its place. `trace` is from a run of it.
  bool replace(KeptTest& kept, const Test& test, Trace trace);

  // Each of these judges replaces `kept` with the version that it accepts.
  Judge strict(KeptTest& kept, double deadline);
  // Keeps the goals, and gives up the kills that the version lacks.
  Judge lenient(KeptTest& kept, double deadline);
  // Likewise, but the version must show the same, so what it leaves out was idle.
  Judge of_idleness(KeptTest& kept, double deadline);

  // Facts are slow to gather. So `edit` is first judged by sketches, which may differ where no
  // fact does, and is made again only if its result has lost a kill.
  void edit_quickly(KeptTest& kept, const std::function<void()>& edit);

  // From now on, every test that shows something must go on doing so, and not only a main one.
  void insist_on_results() { insists_on_results_ = true; }
  std::vector<int> take_given_up() { return std::exchange(given_up_, {}); }

 private:
  bool seems_to_kill_all(const Test& test, std::vector<int>& mutants);

  const Catalog& catalog_;
  Runner& runner_;
  const std::vector<KeptTest>& suite_;
  bool insists_on_results_ = false;
  bool trusts_sketches_ = false;
  std::set<int> hanging_;  // mutants that have run into a limit, which takes long
  std::vector<int> given_up_;
};

}  // namespace gen_tests
