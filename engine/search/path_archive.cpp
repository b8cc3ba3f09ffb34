#include "engine/search/path_archive.h"

#include <algorithm>
#include <cmath>

namespace gen_tests {
namespace {

constexpr int most_favour = 3;

bool is_only_call(const Catalog& catalog, const Evaluated& test, const Reach& reach) {
  return catalog.goals[reach.goal].entry == static_cast<int>(reach.goal) && reach.count == 1 &&
         reach.statement + 1U == test.test.size() && test.grade() <= Grade::Raises;
}

Path path_from(const Catalog& catalog, const Trace& trace, int entry) {
  Path path{entry};
  for (const Reach& reach : trace.reached) {
    const Goal& goal = catalog.goals[reach.goal];
    if (goal.entry == entry && goal.kind == GoalKind::Statement) path.lines.push_back(goal.line);
  }
  std::ranges::sort(path.lines);
  path.lines.erase(std::unique(path.lines.begin(), path.lines.end()), path.lines.end());
  return path;
}

}  // namespace

bool takes(const Catalog& catalog, const Evaluated& test, const Path& path) {
  const Reach* reach = test.trace.find(path.entry);
  return reach != nullptr && is_only_call(catalog, test, *reach) &&
         path_from(catalog, test.trace, path.entry) == path;
}

PathArchive::PathArchive(const Catalog& catalog, const Options& options)
    : catalog_(catalog),
      options_(options),
      is_on_(options.goal == "paths" || options.tests_per_path > 1) {
  for (const auto& [path, tests] : catalog.tested_paths) {
    // An earlier run's paths count towards the limit, or each run would add as many again.
    if (!is_on_ || tests == 0) continue;
    paths_.try_emplace(path);
    ++paths_of_[path.entry];
  }
}

bool PathArchive::offer(const Candidate& candidate) {
  if (!is_on_) return false;
  bool is_new = false;
  for (const Reach& reach : candidate->trace.reached) {
    if (!is_only_call(catalog_, *candidate, reach)) continue;
    const Path path = path_from(catalog_, candidate->trace, static_cast<int>(reach.goal));
    if (!paths_.contains(path)) {
      if (paths_of_[path.entry] >= options_.max_paths) continue;
      ++paths_of_[path.entry];
      firsts_.push_back(candidate);
      is_new = true;
    }
    PathTests& known = paths_[path];
    ++known.executions;
    ++executions_of_[path.entry];
    const auto is_simpler = [](const Candidate& a, const Candidate& b) {
      return is_better(*a, *b);
    };
    const auto place = std::ranges::upper_bound(known.tests, candidate, is_simpler);
    const auto room = 2 * most_favour * options_.tests_per_path;
    const auto is_same = [&](const Candidate& other) {
      return same_contents(other->test.back(), candidate->test.back());
    };
    if (place - known.tests.begin() >= room || std::ranges::any_of(known.tests, is_same)) continue;
    known.tests.insert(place, candidate);
    if (std::ssize(known.tests) > room) known.tests.pop_back();
  }
  return is_new;
}

std::map<Path, PathTests> PathArchive::wanted() const {
  std::map<Path, PathTests> wanted;
  for (auto [path, found] : paths_) {
    if (found.tests.empty()) continue;
    const double share =
        static_cast<double>(found.executions) / static_cast<double>(executions_of_.at(path.entry));
    const long favour = options_.favour_common_paths ? std::lround((most_favour - 1) * share) : 0;
    const auto tested = catalog_.tested_paths.find(path);
    found.quota = options_.tests_per_path * (1 + favour) -
                  (tested == catalog_.tested_paths.end() ? 0 : tested->second);
    if (found.quota > 0) wanted.emplace(path, std::move(found));
  }
  return wanted;
}

}  // namespace gen_tests
