#include "engine/finishing/hidden_effects.h"

#include <algorithm>
#include <functional>
#include <optional>

#include "engine/finishing/main_tests.h"
#include "engine/model/edits.h"

namespace gen_tests {
namespace {

constexpr std::size_t most_queries = 12;

// The same test, going on to ask the object that it built or changed each question that needs no
// argument.
std::vector<Test> with_queries(const Catalog& catalog, Test test) {
  const Callable& last = catalog.callable_of(test.back());
  Value receiver = Value::ref(test.size() - 1);
  if (last.has_receiver && test.back().items[0].kind == Kind::Call) {
    Value made = test.back().items[0];
    test.back().items[0].assign_contents(receiver);
    test.insert(test.end() - 1, std::move(made));
  } else if (last.has_receiver) {
    receiver = test.back().items[0];
  }
  std::vector<Test> longer;
  if (receiver.kind != Kind::Ref) return longer;
  const Value& origin = test[receiver.statement()];
  const int type = origin.type != no_index ? origin.type : catalog.callable_of(origin).result_type;
  for (int index = 0; index < std::ssize(catalog.callables) && longer.size() < most_queries;
       ++index) {
    const Callable& query = catalog.callables[index];
    if (query.role != Role::Target || !query.has_receiver || &query == &last ||
        !catalog.is_a(type, catalog.slots[query.parameters[0].slot].shapes[0].target) ||
        !std::all_of(query.parameters.begin() + 1, query.parameters.end(),
                     std::mem_fn(&Parameter::optional))) {
      continue;
    }
    Value call = Value::call(index, std::vector<Value>(query.parameters.size()));
    call.items[0] = receiver;
    longer.emplace_back(test).push_back(std::move(call));
  }
  return longer;
}

// `story` with the arguments of `call`, where it makes such a call and then goes on: the wrong code
// is dialled, and the safe is tried as before. Nothing if it makes no such call.
std::optional<Test> retold_with(const Catalog& catalog, Test story, const Value& call) {
  if (!catalog.callable_of(call).has_receiver ||
      std::any_of(call.items.begin() + 1, call.items.end(), has_references))
    return std::nullopt;
  const auto step = std::find_if(story.begin(), story.end() - 1, [&](const Value& statement) {
    return statement.callable() == call.callable();
  });
  if (step == story.end() - 1) return std::nullopt;
  std::copy(call.items.begin() + 1, call.items.end(), step->items.begin() + 1);
  return story;
}

}  // namespace

bool HiddenEffects::show_by_query(KeptTest& kept) {
  for (const Test& test : with_queries(catalog_, kept.observed->test)) {
    if (runner_.is_past(deadline_)) break;
    const Candidate observed = runner_.observe(test);
    const bool has_answer =
        std::ranges::count(observed->trace.facts, FactKind::Main, &Fact::kind) > 0;
    if (has_answer && referee_.replace(kept, test, observed->trace)) return true;
  }
  return false;
}

void HiddenEffects::show_by_contrast(KeptTest& kept) {
  if (kept.goals.empty()) return;
  for (const KeptTest& other : suite_) {
    const auto test = retold_with(catalog_, other.observed->test, kept.observed->test.back());
    if (!test || referee_.is_kept(*test) || runner_.is_past(deadline_)) continue;
    KeptTest retold = kept;
    retold.observed = runner_.observe(*test);  // so that it may end in a refusal
    const Trace& trace = retold.observed->trace;
    if (retold.observed->grade() > Grade::Raises || is_silent(trace) ||
        shows_the_same(other.observed->trace, trace) || !referee_.replace(retold, *test, trace))
      continue;
    kept = std::move(retold);
    return;
  }
}

}  // namespace gen_tests
