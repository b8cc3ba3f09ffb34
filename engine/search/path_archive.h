#pragma once

#include <map>

#include "engine/model/catalog.h"
#include "engine/options/options.h"
#include "engine/search/candidate.h"

namespace gen_tests {

struct PathTests {
  std::vector<Candidate> tests;  // different inputs, simplest first
  std::int64_t executions = 0;
  std::int64_t quota = 0;  // how many to write
};

// A trace does not tell calls apart, so a test shows a path only if it calls the function once.
bool takes(const Catalog& catalog, const Evaluated& test, const Path& path);

// Tests for the paths of each function. It stays empty unless paths are the goal.
class PathArchive {
 public:
  PathArchive(const Catalog& catalog, const Options& options);

  // True if the test takes a new path.
  bool offer(const Candidate& candidate);
  // The test that found each path.
  const std::vector<Candidate>& firsts() const { return firsts_; }
  // The paths that need more tests than they have.
  std::map<Path, PathTests> wanted() const;

 private:
  const Catalog& catalog_;
  const Options& options_;
  bool is_on_;
  std::map<Path, PathTests> paths_;
  std::map<int, std::int64_t> paths_of_;       // by entry goal
  std::map<int, std::int64_t> executions_of_;  // likewise
  std::vector<Candidate> firsts_;
};

}  // namespace gen_tests
