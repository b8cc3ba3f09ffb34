#pragma once

#include <unordered_set>

#include "engine/search/search.h"

namespace gen_tests {

// Tries the known tests on each mutant that they reach, then breeds tests for the survivors.
class MutantHunt {
 public:
  // This hunt takes every `islands`-th mutant, from `island` on.
  MutantHunt(Search& search, std::size_t island, std::size_t islands);

  // Takes in tests that have been found since the last call.
  void enlist(const std::vector<Candidate>& tests);
  // False once every mutant in reach is dead or has long resisted.
  bool step();

  // By mutant; null for a survivor.
  const std::vector<Candidate>& killers() const { return killers_; }
  bool was_tried(std::size_t mutant) const { return tried_[mutant] > 0; }

 private:
  void add_witness(const Candidate& observed);
  void attack(int mutant, std::span<const Candidate> tests);
  void breed_against(int mutant);

  Search& search_;
  std::vector<int> survivors_;
  std::vector<Candidate> killers_;
  std::vector<std::vector<Candidate>> witnesses_;  // by goal: observed tests that reach it
  std::vector<bool> has_mutants_;                  // by goal
  std::vector<int> tried_;                         // by mutant: rounds so far
  std::unordered_set<std::uint64_t> enlisted_;
};

}  // namespace gen_tests
