// MIO, the many independent objective algorithm: Arcuri, SSBSE 2017 and IST 2018.
#pragma once

#include <algorithm>
#include <cmath>

#include "algorithms/algorithm.h"

namespace gen_tests {

class Mio : public Algorithm {
 public:
  struct Parameters {
    double random_rate;
    std::size_t population;
    std::int64_t mutations;
  };
  struct Member {
    Candidate test;
    double score;  // h, in (0, 1)
  };
  struct Target {
    std::vector<Member> members;  // best first. The archive holds the test of a covered target.
    std::int64_t counter = 0;
    std::int64_t samples = 0;
  };

  explicit Mio(Search& search) : Algorithm(search), targets_(search.catalog.goals.size()) {}

  static Parameters parameters_at(const Options& options, double progress) {
    const double along = progress >= options.mio_focus ? 1 : progress / options.mio_focus;
    const auto count = [&](std::int64_t start, std::int64_t end) {
      return std::llround(std::lerp(static_cast<double>(start), static_cast<double>(end), along));
    };
    return {std::lerp(options.mio_random_rate, options.mio_focused_random_rate, along),
            static_cast<std::size_t>(count(options.mio_population, options.mio_focused_population)),
            count(options.mio_mutations, options.mio_focused_mutations)};
  }

  // Each lane of the batch follows one sampled test through its mutations.
  void step() override {
    now_ = parameters_at(search_.options, search_.progress());
    open_ = search_.archive.open_goals();
    lanes_.resize(static_cast<std::size_t>(search_.options.batch));
    std::vector<Test> tests;
    for (Lane& lane : lanes_) {
      if (lane.mutations_left == 0) lane = sample();
      random_tests_ += lane.test ? 0 : 1;
      tests.push_back(lane.test ? search_.offspring(*lane.test, lane.goal)
                                : search_.tests.random_test());
    }
    const std::vector<Candidate> results = search_.evaluate(std::move(tests));
    for (std::size_t i = 0; i < results.size(); ++i) {
      admit(results[i]);
      Lane& lane = lanes_[i];
      if (--lane.mutations_left > 0 &&
          search_.fitness.of(*results[i], lane.goal) <= search_.fitness.of(*lane.test, lane.goal)) {
        lane.test = results[i];
      }
    }
  }

  // Offers the test to every target.
  void admit(const Candidate& test) override {
    for (const Reach& reach : test->trace.reached) {
      Target& target = targets_[reach.goal];
      if (search_.archive.is_covered(static_cast<int>(reach.goal))) {
        target.members.clear();
        continue;
      }
      const Member member{test, 0.99 * (1 - normalise(reach.distance))};
      std::vector<Member>& members = target.members;
      const auto rank = [](const Member& m) { return std::pair(-m.score, m.test->test.size()); };
      if (members.empty() || rank(member) < rank(members.front())) target.counter = 0;
      members.insert(std::ranges::lower_bound(members, rank(member), {}, rank), member);
      if (members.size() > now_.population) members.resize(now_.population);
    }
  }

  const Target& target(int goal) const { return targets_[goal]; }
  std::int64_t random_tests() const { return random_tests_; }

 private:
  struct Lane {
    Candidate test;  // null for a random test
    int goal = no_index;
    std::int64_t mutations_left = 0;
  };

  Lane sample() {
    Random& random = search_.random;
    if (random.chance(now_.random_rate)) return {nullptr, no_index, 1};
    int chosen = no_index;
    for (const int goal : open_) {
      if (targets_[goal].members.empty()) continue;
      if (chosen == no_index || targets_[goal].counter < targets_[chosen].counter) chosen = goal;
    }
    const std::vector<int>& covered = search_.archive.covered_goals();
    if (chosen == no_index || random.chance(search_.options.mio_covered_rate)) {
      if (covered.empty()) return {nullptr, no_index, 1};
      const int goal = random.pick(covered);
      return {search_.archive.best(goal), goal, now_.mutations};
    }
    Target& target = targets_[chosen];
    ++target.counter;
    ++target.samples;
    if (target.members.size() > now_.population) target.members.resize(now_.population);
    return {random.pick(target.members).test, chosen, now_.mutations};
  }

  std::vector<Target> targets_;
  std::vector<int> open_;
  std::vector<Lane> lanes_;
  Parameters now_ = parameters_at(search_.options, 0);
  std::int64_t random_tests_ = 0;
};

}  // namespace gen_tests
