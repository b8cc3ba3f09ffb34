#include "engine/search/shared_archive.h"

namespace gen_tests {

std::vector<Candidate> SharedArchive::trade(std::vector<Candidate>& outbox, std::size_t& cursor) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return {};
  std::vector<Candidate> news(entries_.begin() + static_cast<std::ptrdiff_t>(cursor),
                              entries_.end());
  for (const Candidate& candidate : outbox) {
    bool is_new = false;
    for (const Reach& reach : candidate->trace.reached) {
      if (candidate->closes(reach) && !is_covered_[reach.goal]) {
        is_new = is_covered_[reach.goal] = true;
      }
    }
    if (is_new) entries_.push_back(candidate);
  }
  outbox.clear();
  cursor = entries_.size();
  return news;
}

}  // namespace gen_tests
