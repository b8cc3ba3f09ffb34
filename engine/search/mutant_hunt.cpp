#include "engine/search/mutant_hunt.h"

#include <algorithm>

#include "engine/search/kills.h"

namespace gen_tests {
namespace {

constexpr std::size_t witnesses_per_goal = 16;
constexpr int children_per_round = 24;
constexpr int rounds_per_mutant = 120;
constexpr std::size_t neighbours_per_round = 3;

}  // namespace

MutantHunt::MutantHunt(Search& search, std::size_t island, std::size_t islands)
    : search_(search),
      killers_(search.catalog.mutants.size()),
      witnesses_(search.catalog.goals.size()),
      has_mutants_(search.catalog.goals.size()),
      tried_(search.catalog.mutants.size()) {
  for (std::size_t mutant = island; mutant < killers_.size(); mutant += islands) {
    if (search.catalog.mutants[mutant].is_settled) continue;
    survivors_.push_back(static_cast<int>(mutant));
    has_mutants_[search.catalog.mutants[mutant].goal] = true;
  }
  search.random.shuffle(survivors_);
}

void MutantHunt::enlist(const std::vector<Candidate>& tests) {
  std::vector<Test> unseen;
  for (const Candidate& candidate : tests) {
    if (enlisted_.insert(digest(candidate->test)).second) unseen.push_back(candidate->test);
  }
  for (const Candidate& observed : search_.evaluate(std::move(unseen), true)) add_witness(observed);
}

void MutantHunt::add_witness(const Candidate& observed) {
  if (observed->grade() == Grade::Junk) return;
  for (const Reach& reach : observed->trace.reached) {
    if (!has_mutants_[reach.goal] || reach.distance != 0) continue;
    const Candidate& best = search_.archive.best(static_cast<int>(reach.goal));
    if (observed->grade() == Grade::Odd && best && best->grade() != Grade::Odd) continue;
    // A fault shows best in the call that runs it, so other tests only fill empty places.
    std::vector<Candidate>& witnesses = witnesses_[reach.goal];
    const bool is_direct = reach.statement + 1U == observed->test.size();
    if (witnesses.size() < witnesses_per_goal || search_.random.chance(is_direct ? 0.3 : 0.05)) {
      search_.random.keep(witnesses, observed, witnesses_per_goal);
    }
  }
}

void MutantHunt::attack(int mutant, std::span<const Candidate> tests) {
  // Most mutants die at once, and one that hangs is costly, so batches start small.
  for (std::size_t size = 1; !tests.empty() && !killers_[mutant]; size *= 4) {
    const auto batch = tests.first(std::min(size, tests.size()));
    tests = tests.subspan(batch.size());
    std::vector<Job> jobs;
    for (const Candidate& test : batch) jobs.push_back({&test->test, mutant, true});
    const std::vector<Trace> traces = search_.run(jobs);
    for (std::size_t i = 0; i < batch.size() && !killers_[mutant]; ++i) {
      if (!kills(batch[i]->trace, traces[i])) continue;
      // A result that differs from run to run proves nothing about the mutant.
      const Job again{&batch[i]->test, no_index, true};
      if (!kills(batch[i]->trace, search_.run({&again, 1})[0])) killers_[mutant] = batch[i];
    }
  }
}

void MutantHunt::breed_against(int mutant) {
  const Catalog& catalog = search_.catalog;
  const int goal = catalog.mutants[mutant].goal;
  std::vector<Test> children;
  for (int i = 0; i < children_per_round; ++i) {
    const Evaluated& parent = *search_.random.pick(witnesses_[goal]);
    const bool has_object = parent.test.size() > 1 || parent.test.back().type != no_index;
    if (has_object && parent.trace.outcome == Outcome::Returned && search_.random.chance(0.25)) {
      children.push_back(parent.test);  // a later call may show state that this one hides
      search_.tests.insert_call(children.back(), parent.test.size());
    } else {
      children.push_back(search_.offspring(parent));
    }
  }
  std::vector<Candidate> results = search_.evaluate(std::move(children), true);
  const bool allows_odd = witnesses_[goal][0]->grade() == Grade::Odd;
  std::erase_if(results, [&](const Candidate& result) {
    return result->grade() > (allows_odd ? Grade::Odd : Grade::Raises) ||
           catalog.callable_of(result->test.back()).role == Role::Contract;
  });
  std::ranges::stable_sort(results, [](auto& a, auto& b) { return is_better(*a, *b); });

  std::vector<int> targets{mutant};
  for (std::size_t i = 0; i < survivors_.size() && targets.size() <= neighbours_per_round; ++i) {
    const int other = search_.random.pick(survivors_);
    if (other != mutant &&
        catalog.goals[catalog.mutants[other].goal].entry == catalog.goals[goal].entry) {
      targets.push_back(other);
    }
  }
  for (const int target : targets) {
    std::vector<Candidate> reaching;
    std::ranges::copy_if(results, std::back_inserter(reaching), [&](const Candidate& result) {
      return result->trace.hits(catalog.mutants[target].goal);
    });
    attack(target, reaching);
  }
  for (const Candidate& result : results) add_witness(result);
}

bool MutantHunt::step() {
  std::erase_if(survivors_, [&](int mutant) { return killers_[mutant] != nullptr; });
  int next = no_index;
  for (const int mutant : survivors_) {
    const int fewest = next == no_index ? rounds_per_mutant : tried_[next];
    if (tried_[mutant] < fewest && !witnesses_[search_.catalog.mutants[mutant].goal].empty()) {
      next = mutant;
    }
  }
  if (next == no_index) return false;
  if (tried_[next] == 0) {
    std::vector<Candidate> witnesses = witnesses_[search_.catalog.mutants[next].goal];
    std::ranges::stable_sort(witnesses, [](auto& a, auto& b) { return is_better(*a, *b); });
    attack(next, witnesses);
  } else {
    breed_against(next);
  }
  ++tried_[next];
  return true;
}

}  // namespace gen_tests
