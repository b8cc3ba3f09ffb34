// Whole test suite generation: Fraser and Arcuri, TSE 2013.
// Its archive variant: Rojas, Vivanti, Arcuri and Fraser, EMSE 2017.
#pragma once

#include <algorithm>
#include <cmath>

#include "algorithms/algorithm.h"

namespace gen_tests {

class WholeSuite : public Algorithm {
 public:
  enum class Memory : std::uint8_t { None, Archive };

  struct Suite {
    std::vector<Candidate> tests;
    double fitness = 0;
    std::size_t length = 0;

    std::pair<double, std::size_t> rank() const { return {fitness, length}; }
  };

  WholeSuite(Search& search, Memory memory) : Algorithm(search), memory_(memory) {
    if (memory == Memory::None) search.want_all_distances();
  }

  void step() override {
    const Options& options = search_.options;
    const auto size = static_cast<std::size_t>(options.suite_population);
    std::vector<Suite> next = population_;
    next.resize(std::min(next.size(), std::min(size - 1, static_cast<std::size_t>(options.elite))));
    while (next.size() < size) {
      if (population_.empty()) {
        next.push_back(random_suite());
        continue;
      }
      const Suite& mother = select();
      const Suite& father = select();
      auto [first, second] = search_.random.chance(options.crossover_rate)
                                 ? cross(mother, father)
                                 : std::pair(mother, father);
      mutate(first);
      mutate(second);
      const bool accepted = accepts(mother, father, first, second);
      const std::size_t longest = 2 * population_[0].length;
      next.push_back(accepted && first.length <= longest ? first : mother);
      next.push_back(accepted && second.length <= longest ? second : father);
    }
    population_ = std::move(next);
    if (memory_ == Memory::Archive) std::ranges::for_each(population_, [&](Suite& s) { score(s); });
    std::ranges::stable_sort(population_, {}, &Suite::rank);
  }

  void admit(const Candidate& candidate) override { newcomers_.push_back(candidate); }
  bool has_archive() const override { return memory_ == Memory::Archive; }
  std::vector<Candidate> suite() const override {
    return population_.empty() ? newcomers_ : population_[0].tests;
  }
  const std::vector<Suite>& population() const { return population_; }

  // Children replace their parents only if the better one is fitter, or as fit and no longer.
  static bool accepts(const Suite& mother, const Suite& father, const Suite& a, const Suite& b) {
    return std::pair(std::min(a.fitness, b.fitness), a.length + b.length) <=
           std::pair(std::min(mother.fitness, father.fitness), mother.length + father.length);
  }

  // An open goal costs 1, or its normalised distance if its predicate ran at least twice.
  void score(Suite& suite) const {
    struct Seen {
      double cost = 1;
      int runs = 0;
    };
    std::vector<Seen> seen(search_.catalog.goals.size());
    suite.length = 0;
    for (const Candidate& test : suite.tests) {
      suite.length += test->test.size();
      for (const Reach& reach : test->trace.reached) {
        Seen& goal = seen[reach.goal];
        goal.runs += test->closes(reach) ? 2 : reach.count;
        const bool is_junk_hit = reach.distance == 0 && !test->closes(reach);
        goal.cost = std::min(goal.cost, is_junk_hit ? 0.5 : normalise(reach.distance));
      }
    }
    suite.fitness = 0;
    for (int goal = 0; goal < std::ssize(seen); ++goal) {
      if (memory_ == Memory::Archive && search_.archive.is_covered(goal)) continue;
      suite.fitness += seen[goal].runs >= 2 ? seen[goal].cost : 1;
    }
  }

 private:
  Suite random_suite() {
    std::vector<Test> tests(search_.random.between(1, search_.options.initial_suite_size));
    for (Test& test : tests) test = search_.tests.random_test();
    Suite suite;
    add(suite, std::move(tests));
    return suite;
  }

  const Suite& select() {
    const double bias = search_.options.rank_bias;
    const double root = std::sqrt(bias * bias - 4 * (bias - 1) * search_.random.unit());
    const double place = (bias - root) / 2 / (bias - 1) * static_cast<double>(population_.size());
    return population_[std::min(static_cast<std::size_t>(place), population_.size() - 1)];
  }

  std::pair<Suite, Suite> cross(const Suite& mother, const Suite& father) {
    const double point = search_.random.unit();
    const auto cut = [&](const Suite& suite) {
      return suite.tests.begin() + std::lround(point * static_cast<double>(suite.tests.size()));
    };
    const auto child = [&](const Suite& head, const Suite& tail) {
      Suite suite{{head.tests.begin(), cut(head)}};
      suite.tests.insert(suite.tests.end(), cut(tail), tail.tests.end());
      return suite;
    };
    return {child(mother, father), child(father, mother)};
  }

  void mutate(Suite& suite) {
    const Options& options = search_.options;
    const std::size_t size = suite.tests.size();
    std::vector<Test> changed;
    std::erase_if(suite.tests, [&](const Candidate& test) {
      if (search_.random.below(size) != 0) return false;
      if (Test mutated = search_.offspring(*test); !mutated.empty()) changed.push_back(mutated);
      return true;
    });
    for (double chance = options.test_insertion;
         std::ssize(suite.tests) + std::ssize(changed) < options.max_suite_size &&
         search_.random.chance(chance);
         chance *= options.test_insertion) {
      if (!suite.tests.empty() && search_.random.chance(options.suite_copy_rate)) {
        changed.push_back(memory_ == Memory::Archive
                              ? search_.offspring_of_archive(search_.archive.active_goals())
                              : search_.offspring(*search_.random.pick(suite.tests)));
      } else {
        changed.push_back(search_.tests.random_test());
      }
    }
    add(suite, std::move(changed));
  }

  void add(Suite& suite, std::vector<Test> tests) {
    for (Candidate& test : search_.evaluate(std::move(tests))) suite.tests.push_back(test);
    while (!newcomers_.empty() && std::ssize(suite.tests) < search_.options.max_suite_size) {
      suite.tests.push_back(newcomers_.back());
      newcomers_.pop_back();
    }
    score(suite);
  }

  Memory memory_;
  std::vector<Suite> population_;  // best first
  std::vector<Candidate> newcomers_;
};

}  // namespace gen_tests
