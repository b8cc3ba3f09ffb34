#include "engine/inputs/knowledge.h"

#include <algorithm>
#include <cmath>

namespace gen_tests {
namespace {

constexpr std::size_t most_samples = 96;
constexpr double harmless_size = 12;
// A slow run that ends is of use, but one slow callable must not starve the others.
constexpr double waste_in_slow_run = 0.12;

double gain_of_last(const Trace& trace) {
  if (trace.wrong_type) return trace.outcome == Outcome::Raised ? 0.1 : 0;
  return trace.outcome == Outcome::Raised ? 0.4 : 0.2;
}

}  // namespace

void Merit::add(double gain) {
  constexpr double memory = 0.995;
  tries = tries * memory + 1;
  gains = gains * memory + gain;
}

double Merit::weight() const {
  const double rate = (gains + 1) / (tries + 2);
  return rate * rate + 0.003;
}

Knowledge::Knowledge(const Catalog& catalog, const Options& options, Random& random)
    : catalog_(catalog),
      options_(options),
      random_(random),
      slots_(catalog.slots.size()),
      callables_(catalog.callables.size()),
      producers_(catalog.types.size()) {
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    slots_[i].shapes.resize(catalog.slots[i].shapes.size());
  }
  for (std::size_t i = 0; i < callables_.size(); ++i) {
    callables_[i].result_type = catalog.callables[i].result_type;
  }
  for (std::size_t i = 0; i < producers_.size(); ++i) producers_[i] = catalog.types[i].builders;
}

void Knowledge::learn(const Test& test, const Trace& trace) {
  for (std::size_t i = 0; i < trace.completed && i < trace.results.size(); ++i) {
    learn_result(test[i], trace.results[i].type);
  }
  // Earlier statements are mostly inherited, so only the last says anything new.
  const Value& last = test.back();
  if (trace.failed_builder == no_index) {
    credit(last, trace.outcome == Outcome::Returned ? 1 : gain_of_last(trace));
  } else {
    walk(last, [&](const Value& part) {
      if (part.kind == Kind::Call && part.callable() == trace.failed_builder) {
        credit(part, gain_of_last(trace));
      }
    });
  }
  for (const Hint& hint : trace.hints) learn_hint(hint, callables_[last.callable()]);
  learn_cost(test, trace);
  if (trace.outcome == Outcome::Returned && random_.chance(0.02)) remember(last);
}

void Knowledge::remember(const Test& test, const Trace& trace) {
  for (std::size_t i = 0; i < trace.completed; ++i) remember(test[i]);
}

void Knowledge::remember(const Value& statement) {
  if (!options_.learning) return;
  walk(statement, [&](const Value& part) {
    if (part.kind == Kind::Omitted || part.pinned || has_references(part)) return;
    if (node_count(part) > 60 || worst_fit(part) == Fit::Odd) return;
    if (part.slot != no_index) add_new(slots_[part.slot].accepted, part, 16);
    if (part.kind == Kind::Call) add_new(callables_[part.callable()].accepted, part, 24);
  });
}

void Knowledge::add_new(std::vector<Value>& pool, const Value& value, std::size_t limit) {
  const auto same = [&](const Value& other) { return same_contents(value, other); };
  if (std::ranges::none_of(pool, same)) random_.keep(pool, value, limit);
}

void Knowledge::credit(const Value& value, double gain) {
  if (!options_.learning) return;
  if (value.shape != no_index) slots_[value.slot].shapes[value.shape].add(gain);
  if (value.kind == Kind::Call) callables_[value.callable()].merit.add(gain);
  for (const Value& item : value.items) {
    // A nested call was built, so its own arguments are not to blame for a wrong type.
    if (item.kind == Kind::Call && gain < 1 && catalog_.callable_of(item).role != Role::Builder) {
      if (item.shape != no_index) slots_[item.slot].shapes[item.shape].add(gain);
    } else {
      credit(item, gain);
    }
  }
}

void Knowledge::learn_result(const Value& call, int type) {
  CallableKnowledge& known = callables_[call.callable()];
  if (type == no_index || known.result_type == type) return;
  known.result_type = type;
  if (catalog_.callable_of(call).role != Role::Target) return;
  for (const int base : catalog_.types[type].bases) {
    std::vector<int>& producers = producers_[base];
    if (std::ranges::count(producers, call.callable()) == 0) producers.push_back(call.callable());
  }
}

void Knowledge::learn_hint(const Hint& hint, CallableKnowledge& known) {
  if (hint.kind == HintKind::Need) {
    const auto same = [&](const Need& need) {
      return need.setup == hint.seen.callable() && same_contents(need.key, hint.wanted);
    };
    if (std::ranges::none_of(known.needs, same)) {
      random_.keep(known.needs, {hint.seen.callable(), hint.wanted}, 12);
    }
  } else if (hint.kind == HintKind::Sample && options_.patterns) {
    add_new(hint.seen.kind == Kind::None ? results_ : known.samples, hint.wanted, most_samples);
  }
}

bool Knowledge::has_enough_samples(int callable) const {
  return callables_[callable].samples.size() == most_samples;
}

double Knowledge::microseconds_of(const Trace& trace) const {
  // A run that is bounded by executions must repeat exactly, so it counts steps, not time.
  const bool use_clock = options_.max_executions == 0 || trace.clock_fired;
  if (use_clock) return 10 + static_cast<double>(trace.nanoseconds) / 1000;
  const double unseen = trace.is_slow ? 1000 * static_cast<double>(options_.call_timeout_ms) : 0;
  return 10 + std::max(trace.steps * 0.3, unseen);
}

void Knowledge::learn_cost(const Test& test, const Trace& trace) {
  const double microseconds = microseconds_of(trace);
  if (trace.outcome == Outcome::Returned) {
    usual_microseconds_ *= std::pow(microseconds / usual_microseconds_, 0.002);
  }
  spent_microseconds_ += microseconds;
  CallableKnowledge& known = callables_[test.back().callable()];
  known.microseconds += 0.05 * (microseconds - known.microseconds);
  const bool is_lost = trace.outcome == Outcome::Timeout || trace.outcome == Outcome::Crashed;
  const bool is_dear =
      options_.thrift && microseconds > 1000 * static_cast<double>(options_.call_timeout_ms);
  if (!is_lost && !is_dear) return;

  const double wasted = is_lost ? microseconds : waste_in_slow_run * microseconds;
  callables_that_wasted_ += known.wasted_microseconds == 0 ? 1 : 0;
  known.wasted_microseconds += wasted;
  wasted_microseconds_ += wasted;
  if (!is_lost) return;
  const Value* largest = nullptr;
  for (const Value& statement : test) {
    walk(statement, [&](const Value& part) {
      if (part.is_number() && part.slot != no_index && std::abs(part.number()) > harmless_size &&
          (largest == nullptr || std::abs(part.number()) > std::abs(largest->number()))) {
        largest = &part;
      }
    });
  }
  if (largest != nullptr) {
    double& limit = slots_[largest->slot].largest;
    limit = std::max(harmless_size, std::min(limit, std::abs(largest->number()) / 2));
  }
}

bool Knowledge::is_resting(int callable) const {
  constexpr double allowance_microseconds = 30'000;
  const double allowed = timeout_share_ * spent_microseconds_ + allowance_microseconds;
  return wasted_microseconds_ > allowed &&
         callables_[callable].wasted_microseconds * callables_that_wasted_ > allowed;
}

void Knowledge::clamp(Value& value) const {
  walk(value, [&](Value& part) {
    if (!part.is_number() || part.slot == no_index) return;
    const double limit = slots_[part.slot].largest;
    if (!(std::abs(part.number()) > limit) || limit >= SlotKnowledge().largest) return;
    if (random_.chance(0.02)) return;  // the blame may have been wrong
    part.integer %= static_cast<std::int64_t>(limit);
    if (part.kind == Kind::Float) {
      part.real = std::isfinite(part.real) ? std::fmod(part.real, std::floor(limit)) : 1;
    }
  });
}

}  // namespace gen_tests
