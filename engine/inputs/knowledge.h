#pragma once

#include <vector>

#include "engine/inputs/random.h"
#include "engine/model/catalog.h"
#include "engine/model/trace.h"
#include "engine/options/options.h"

namespace gen_tests {

// A moving estimate of how often a choice gets a call further.
struct Merit {
  double tries = 0;
  double gains = 0;

  void add(double gain);
  double weight() const;
};

struct SlotKnowledge {
  std::vector<Merit> shapes;
  std::vector<Value> accepted;
  double largest = 1e15;  // shrinks when large numbers here make calls time out
};

struct Need {
  int setup = no_index;
  Value key;
};

struct CallableKnowledge {
  Merit merit;
  int result_type = no_index;
  double microseconds = 30;
  double wasted_microseconds = 0;
  std::vector<Value> accepted;  // whole calls that returned
  std::vector<Value> samples;   // values that its patterns and comparisons asked for
  std::vector<Need> needs;
};

// What one island has learned about the inputs that the code accepts. Every pool is bounded.
class Knowledge {
 public:
  Knowledge(const Catalog& catalog, const Options& options, Random& random);

  void learn(const Test& test, const Trace& trace);
  // Remembers the values of a test that did something new.
  void remember(const Test& test, const Trace& trace);

  // True while this callable's timeouts have used more than their share of the search.
  bool is_resting(int callable) const;
  static constexpr double usual_timeout_share = 0.03;
  void allow_timeouts(double share) { timeout_share_ = share; }
  bool has_enough_samples(int callable) const;
  double microseconds_of(const Trace& trace) const;
  // The geometric mean over recent tests.
  double usual_microseconds() const { return usual_microseconds_; }
  // Brings numbers back under the size that their slot has been seen to bear.
  void clamp(Value& value) const;

  const SlotKnowledge& slot(int index) const { return slots_[index]; }
  const CallableKnowledge& callable(int index) const { return callables_[index]; }
  const std::vector<int>& producers(int type) const { return producers_[type]; }
  const std::vector<Value>& results() const { return results_; }

 private:
  void credit(const Value& value, double gain);
  void learn_result(const Value& call, int type);
  void learn_hint(const Hint& hint, CallableKnowledge& known);
  void learn_cost(const Test& test, const Trace& trace);
  void remember(const Value& statement);
  void add_new(std::vector<Value>& pool, const Value& value, std::size_t limit);

  const Catalog& catalog_;
  const Options& options_;
  Random& random_;
  std::vector<SlotKnowledge> slots_;
  std::vector<CallableKnowledge> callables_;
  std::vector<std::vector<int>> producers_;
  std::vector<Value> results_;  // texts that calls returned, to feed to parsers
  double timeout_share_ = usual_timeout_share;
  double usual_microseconds_ = 50;
  double spent_microseconds_ = 0;
  double wasted_microseconds_ = 0;
  int callables_that_wasted_ = 0;
};

}  // namespace gen_tests
