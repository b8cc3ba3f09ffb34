#pragma once

#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "engine/search/search.h"

namespace gen_tests {

// Tries the known tests on each mutant that they reach, then breeds tests for the survivors.
class MutantSearch {
 public:
  // It takes every `islands`-th mutant, from `island` on.
  MutantSearch(Search& search, std::size_t island, std::size_t islands);

  // Takes in tests that have been found since the last call.
  void add_tests(const std::vector<Candidate>& tests);
  // False once every mutant in reach is dead or has long resisted.
  bool step();

  // By mutant; null for a survivor.
  const std::vector<Candidate>& killers() const { return killers_; }
  bool was_tried(std::size_t mutant) const { return tried_[mutant] > 0; }

 private:
  struct Original {
    Trace trace;  // with facts
    std::optional<bool> is_stable;
  };

  void note_reached(const Candidate& test);
  bool is_killed_by(const Test& test, int mutant, const Trace* mutated);
  void try_to_kill(std::span<const int> mutants, std::span<const Candidate> tests);
  const Evaluated& pick_parent(int mutant);
  void breed_against(int mutant);
  int next_mutant();

  Search& search_;
  std::vector<int> survivors_;
  std::vector<int> pass_;                                  // those still to have their round
  std::unordered_map<int, std::vector<int>> of_function_;  // survivors, by entry goal
  std::vector<Candidate> killers_;
  std::vector<std::vector<Candidate>> reaching_;   // by goal: sketched tests that reach it
  std::vector<std::vector<Candidate>> infecting_;  // by mutant: tests whose state it changes
  std::vector<bool> has_mutants_;                  // by goal
  std::vector<int> tried_;                         // by mutant: rounds so far
  std::unordered_set<std::uint64_t> added_;
  std::unordered_map<std::uint64_t, Original> originals_;  // by the digest of the test
};

}  // namespace gen_tests
