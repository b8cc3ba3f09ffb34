#include "engine/finishing/selection.h"

#include <algorithm>
#include <set>

#include "engine/naming/phrases.h"

namespace gen_tests {
namespace {

bool has_fact(const Case& test, FactKind kind) {
  return std::ranges::count(test.trace.facts, kind, &Fact::kind) > 0;
}

// An `assert` with no message is the code's note to itself, which `python -O` removes.
bool trips_a_bare_assert(const Case& test) {
  return test.trace.error.is_name("AssertionError") &&
         std::ranges::any_of(test.trace.facts, [](const Fact& fact) {
           return fact.subject.is_name("raises") && fact.expected.parts().size() == 2;
         });
}

}  // namespace

int leave_out_empty_promises(const Catalog& catalog, std::vector<Case>& cases) {
  // That a call changed nothing, or passed, is worth knowing beside a test in which it did not.
  std::set<int> shown_to_act;
  for (const Case& test : cases) {
    if (has_fact(test, FactKind::Main) || has_fact(test, FactKind::Context))
      shown_to_act.insert(test.test.back().callable());
  }
  return static_cast<int>(std::erase_if(cases, [&](const Case& test) {
    const Value& call = test.test.back();
    const bool is_constructor = catalog.is_constructor(catalog.callable_of(call));
    const bool has_contrast =
        shown_to_act.contains(call.callable()) || (is_constructor && !test.kills.empty());
    const bool shows_something = has_fact(test, FactKind::Main) ||
                                 has_fact(test, FactKind::Context) ||
                                 (has_fact(test, FactKind::Extra) && has_contrast);
    return !shows_something || trips_a_bare_assert(test);
  }));
}

void put_in_order(const Catalog& catalog, std::vector<Case>& cases) {
  std::ranges::stable_sort(cases, {}, [&](const Case& test) {
    const Value* subject = &test.test.back();
    while (catalog.callable_of(*subject).role == Role::FollowUp &&
           subject->items[0].kind == Kind::Ref) {
      subject = &test.test[subject->items[0].statement()];
    }
    const auto oddities =
        std::ranges::count(circumstances(catalog, test.test), true, &Circumstance::is_special);
    return std::tuple(catalog.callable_of(*subject).line, subject->callable(), !test.is_main,
                      test.trace.outcome, test.is_odd, oddities, complexity(test.test));
  });
}

}  // namespace gen_tests
