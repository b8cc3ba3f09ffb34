// MOSA and DynaMOSA: Panichella, Kifetew and Tonella, ICST 2015 and TSE 2018.
#pragma once

#include <cmath>

#include "algorithms/algorithm.h"
#include "engine/search/ranking.h"

namespace gen_tests {

class Mosa : public Algorithm {
 public:
  // DynaMOSA aims only at goals whose controlling outcome has been hit.
  enum class Targets : std::uint8_t { All, Dynamic };

  Mosa(Search& search, Targets targets) : Algorithm(search), targets_(targets) {}

  void step() override {
    std::vector<Candidate> everyone = std::exchange(newcomers_, {});
    for (const Ranked& parent : population_) everyone.push_back(parent.candidate);
    for (Candidate& child : search_.evaluate(population_.empty() ? first_generation() : breed())) {
      everyone.push_back(std::move(child));
    }
    const Archive& archive = search_.archive;
    goals_ = targets_ == Targets::Dynamic ? archive.active_goals() : archive.open_goals();
    population_ = select_survivors(everyone, objectives(), search_.fitness, size());
    ++generation_;
  }

  void admit(const Candidate& candidate) override { newcomers_.push_back(candidate); }

  const std::vector<Ranked>& population() const { return population_; }
  const std::vector<int>& goals() const { return goals_; }

 private:
  std::size_t size() const { return static_cast<std::size_t>(search_.options.population); }

  std::size_t window_count() const {
    const auto most = static_cast<std::size_t>(search_.options.max_objectives);
    return std::max<std::size_t>((goals_.size() + most - 1) / most, 1);
  }

  // Ranking costs the square of the goals, so a large module's goals take turns.
  std::span<const int> objectives() const {
    const std::size_t count = window_count();
    const std::size_t window = generation_ / generations_per_window % count;
    const std::size_t first = window * goals_.size() / count;
    return std::span(goals_).subspan(first, (window + 1) * goals_.size() / count - first);
  }

  std::vector<Test> first_generation() {
    std::vector<Test> tests(size());
    for (Test& test : tests) test = search_.tests.random_test();
    return tests;
  }

  const Ranked& select_parent() {
    const Ranked* parent = &tournament();
    for (int draw = 1; draw < Search::most_draws && !search_.can_afford(*parent->candidate);
         ++draw) {
      parent = &tournament();
    }
    return *parent;
  }

  const Ranked& tournament() {
    const Ranked* winner = &search_.random.pick(population_);
    for (auto round = search_.options.tournament; round > 1; --round) {
      const Ranked& rival = search_.random.pick(population_);
      if (std::pair(rival.front, -rival.spread) < std::pair(winner->front, -winner->spread)) {
        winner = &rival;
      }
    }
    return *winner;
  }

  std::vector<Test> breed() {
    const Options& options = search_.options;
    std::vector<Test> children;
    const auto add = [&](Test child, const Ranked& parent) {
      search_.mutator.mutate(child, parent.candidate->trace.hints, parent.goal);
      children.push_back(std::move(child));
    };
    while (children.size() < size()) {
      const Ranked& mother = select_parent();
      const Ranked& father = select_parent();
      auto [first, second] =
          search_.random.chance(options.crossover_rate)
              ? search_.mutator.cross(mother.candidate->test, father.candidate->test)
              : std::pair(mother.candidate->test, father.candidate->test);
      add(std::move(first), mother);
      add(std::move(second), father);
    }
    // These are all that serves the goals outside the window.
    const auto extra = static_cast<double>(size() * std::min(window_count(), most_windows_served));
    const auto share = [&](double part) { return std::lround(part * extra); };
    for (auto n = share(options.fresh_share); n > 0; --n) {
      children.push_back(search_.tests.random_test());
    }
    for (auto n = share(options.archive_share); n > 0; --n) {
      children.push_back(search_.offspring_of_archive(goals_));
    }
    for (Test& child : children) search_.avoid_repeat(child);
    return children;
  }

  static constexpr std::size_t generations_per_window = 10;
  static constexpr std::size_t most_windows_served = 64;

  Targets targets_;
  std::size_t generation_ = 0;
  std::vector<int> goals_;
  std::vector<Ranked> population_;
  std::vector<Candidate> newcomers_;
};

}  // namespace gen_tests
