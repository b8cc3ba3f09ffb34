#include "engine/search/fitness.h"

#include <algorithm>

namespace gen_tests {
namespace {

constexpr std::size_t most_ancestors = 32;
constexpr double beyond_ancestors = 100;

}  // namespace

Fitness::Fitness(const std::vector<Goal>& goals)
    : goals_(goals), ancestors_(goals.size()), reach_of_(goals.size()) {
  for (int goal = 0; goal < std::ssize(goals); ++goal) {
    std::vector<Ancestor>& found = ancestors_[goal];
    found.push_back({goal, 0});
    for (std::size_t next = 0; next < found.size() && found.size() < most_ancestors; ++next) {
      const Ancestor child = found[next];
      for (const int parent : goals[child.goal].parents) {
        if (std::ranges::count(found, parent, &Ancestor::goal) == 0) {
          found.push_back({parent, child.level + 1});
        }
      }
    }
  }
}

double Fitness::lookup(const Evaluated& test, int goal) const {
  if (reach_of_[goals_[goal].entry] == nullptr) return unreached;
  double best = beyond_ancestors;
  for (const auto [ancestor, level] : ancestors_[goal]) {
    if (level >= best) break;
    if (const Reach* reach = reach_of_[ancestor]) {
      if (level == 0 && reach->distance == 0) return test.closes(*reach) ? 0 : hit_by_junk;
      best = std::min(best, level + normalise(reach->distance));
    }
  }
  return best;
}

void Fitness::evaluate(const Evaluated& test, std::span<const int> goals, std::span<double> into) {
  for (const Reach& reach : test.trace.reached) reach_of_[reach.goal] = &reach;
  for (std::size_t i = 0; i < goals.size(); ++i) into[i] = lookup(test, goals[i]);
  for (const Reach& reach : test.trace.reached) reach_of_[reach.goal] = nullptr;
}

double Fitness::of(const Evaluated& test, int goal) {
  double fitness = 0;
  evaluate(test, {&goal, 1}, {&fitness, 1});
  return fitness;
}

}  // namespace gen_tests
