#pragma once

#include <mutex>

#include "engine/search/candidate.h"

namespace gen_tests {

// The first test that any island found for each goal. Tests are immutable once evaluated, so
// islands share them without copying.
class SharedArchive {
 public:
  explicit SharedArchive(std::size_t goals) : is_covered_(goals) {}

  // Publishes and clears `outbox`, and returns the entries from `cursor` on. If another island
  // is trading, it does nothing rather than wait.
  std::vector<Candidate> trade(std::vector<Candidate>& outbox, std::size_t& cursor);

 private:
  std::mutex mutex_;
  std::vector<bool> is_covered_;
  std::vector<Candidate> entries_;
};

}  // namespace gen_tests
