#include "engine/model/trace.h"

#include <algorithm>

namespace gen_tests {

const Reach* Trace::find(int goal) const {
  const auto wanted = static_cast<std::uint32_t>(goal);
  const auto found = std::lower_bound(reached.begin(), reached.end(), wanted,
                                      [](const Reach& r, std::uint32_t g) { return r.goal < g; });
  return found != reached.end() && found->goal == wanted ? &*found : nullptr;
}

bool Trace::hits(int goal) const {
  const Reach* reach = find(goal);
  return reach != nullptr && reach->distance == 0;
}

}  // namespace gen_tests
