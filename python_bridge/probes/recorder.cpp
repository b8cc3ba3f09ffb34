#include "python_bridge/probes/recorder.h"

#include <algorithm>

namespace gen_tests {
namespace {

constexpr std::size_t most_operand_hints = 8;
constexpr std::size_t most_hints = 32;

}  // namespace

Recorder recorder;

void Recorder::set_goals(std::size_t count) {
  slots_.assign(count, {});
  touched_.clear();
}

void Recorder::begin(std::uint32_t step_limit, std::uint64_t variation) {
  limit_ = step_limit;
  variation_ = variation;
  steps = statement = 0;
  hint_count_ = 0;
  hints_.clear();
  reraising = false;
  last_flip = 0;
  watches_left = 6;
  recording = true;
}

void Recorder::end(Trace& trace) {
  recording = false;
  limit_ = UINT64_MAX;
  trace.steps = static_cast<std::uint32_t>(steps);
  std::ranges::sort(touched_);
  trace.reached.reserve(touched_.size());
  for (const std::uint32_t goal : touched_) {
    slots_[goal].goal = goal;
    trace.reached.push_back(std::exchange(slots_[goal], {}));
  }
  touched_.clear();
  trace.hints.swap(hints_);
}

bool Recorder::raise_stop() {
  limit_ = 0;
  PyErr_SetNone(stop_type);
  return false;
}

void Recorder::hint(Hint hint) {
  const bool is_operand = hint.kind <= HintKind::Longer;
  if (is_operand && ++hint_count_ > most_operand_hints && !hints_.empty()) {
    Hint& old = hints_[hint_count_ % hints_.size()];
    if (old.kind <= HintKind::Longer) old = std::move(hint);
  } else if (hints_.size() < most_hints) {
    hints_.push_back(std::move(hint));
  }
}

std::size_t Recorder::vary(std::size_t count) {
  variation_ = variation_ * 6364136223846793005ULL + 1442695040888963407ULL;
  return (variation_ >> 33U) % count;
}

}  // namespace gen_tests
