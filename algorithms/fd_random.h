// Feedback-directed random generation: Pacheco, Lahiri, Ernst and Ball, ICSE 2007.
#pragma once

#include <algorithm>
#include <unordered_set>

#include "algorithms/algorithm.h"
#include "engine/model/edits.h"

namespace gen_tests {

class FeedbackRandom : public Algorithm {
 public:
  explicit FeedbackRandom(Search& search) : Algorithm(search), pool_(search.catalog.types.size()) {
    search.options.learning = search.options.operand_hints = search.options.thrift = false;
    for (const int target : search.tests.targets()) {
      const Role role = search.catalog.callables[target].role;
      if (role == Role::Contract) contracts_.push_back(target);
      const bool is_free_contract =
          role == Role::Contract && search.tests.receiver_type(target) == no_index;
      if (role == Role::Target || is_free_contract) methods_.push_back(target);
    }
    if (methods_.empty()) methods_ = search.tests.targets();
  }

  void step() override {
    std::vector<Test> batch;
    const auto add = [&](Test test) {
      search_.mutator.repair(test);
      if (built_.insert(digest(test))) batch.push_back(std::move(test));
    };
    for (Test& check : std::exchange(checks_, {})) add(std::move(check));
    for (auto n = search_.options.batch; n > 0; --n) add(extend(search_.random.pick(methods_)));
    for (const Candidate& result : search_.evaluate(std::move(batch), Detail::Facts)) {
      admit(result);
    }
  }

  // A sequence is extensible if it ran to its end and gave an object in a new state.
  void admit(const Candidate& result) override {
    if (result->trace.outcome != Outcome::Returned) return;
    const Test& test = result->test;
    const Value& last = test.back();
    const Callable& called = search_.catalog.callable_of(last);
    std::size_t value = test.size() - 1;
    if (last.type == no_index && called.has_receiver && last.items[0].kind == Kind::Ref) {
      value = last.items[0].statement();
    }
    const int type = test[value].type;
    if (type == no_index || called.role == Role::Contract) return;
    auto state = static_cast<std::uint64_t>(type);
    for (const Fact& fact : result->trace.facts) state = state * 31 + fact.claim().digest();
    if (!states_.insert(state)) return;

    const auto limit = static_cast<std::size_t>(search_.options.pool_size) / pool_.size() + 1;
    for (const int base : search_.catalog.types[type].bases) {
      search_.random.keep(pool_[base], {test, value}, limit);
    }
    for (const int contract : contracts_) {
      if (!search_.catalog.is_a(type, search_.tests.receiver_type(contract))) continue;
      checks_.push_back(test);
      search_.tests.insert_call(checks_.back(), test.size(), contract);
    }
  }

  bool is_guided() const override { return false; }
  std::size_t pooled(int type) const { return pool_[type].size(); }

 private:
  struct Sequence {
    Test test;
    std::size_t value;
  };

  // Remembers the latest digests only, because millions of tests pass in a minute.
  class RecentSet {
   public:
    bool insert(std::uint64_t digest) {
      if (older_.contains(digest) || !newer_.insert(digest).second) return false;
      if (newer_.size() >= 100'000) older_ = std::exchange(newer_, {});
      return true;
    }

   private:
    std::unordered_set<std::uint64_t> newer_;
    std::unordered_set<std::uint64_t> older_;
  };

  Test extend(int method) {
    Random& random = search_.random;
    Test test;
    Value call = search_.values.make_call(method, {test, 0, method});
    for (Value& input : call.items) {
      const Shape* shape = search_.catalog.shape_of(input);
      if (shape == nullptr || shape->kind != ShapeKind::Object || pool_[shape->target].empty()) {
        continue;
      }
      std::optional<std::size_t> value;
      if (random.chance(0.3))
        value = search_.values.find_instance(shape->target, {test, test.size(), method});
      if (!value) {
        const Sequence& sequence = random.pick(pool_[shape->target]);
        if (std::ssize(test) + std::ssize(sequence.test) >= search_.options.max_test_length)
          continue;
        value = test.size() + sequence.value;
        append_tail(test, sequence.test, 0);
      }
      input.assign_contents(Value::ref(*value));
    }
    const bool repeats = random.chance(search_.options.repeat_rate);
    test.insert(test.end(), repeats ? random.between(1, search_.options.max_repeats) : 1, call);
    search_.tests.add_needs(test, method);
    return test;
  }

  std::vector<int> methods_;
  std::vector<int> contracts_;
  std::vector<std::vector<Sequence>> pool_;  // by type
  std::vector<Test> checks_;
  RecentSet built_;
  RecentSet states_;
};

}  // namespace gen_tests
