#include "engine/findings/trials.h"

#include <algorithm>

namespace gen_tests {

Test posed(Test test, const Oracle* oracle) {
  if (oracle == nullptr) return test;
  const Value call = test.back();
  std::vector<Value> operands{call};
  if (oracle->kind == OracleKind::RoundTrip) operands.push_back(call.items[0]);
  if (oracle->kind == OracleKind::Repetition)
    operands = {Value::call(oracle->snapshot, {call}), call};
  if (oracle->kind == OracleKind::Agreement) operands = call.items;
  test.back() = Value::call(oracle->callable, std::move(operands));
  return test;
}

Suspect Trials::run(Test test, const Oracle* oracle, Job job) {
  ++runs_;
  const Test ran = posed(test, oracle);
  job.test = &ran;
  job.explains = true;
  Trace trace = runner_.run(job);
  const Symptom symptom = diagnose(ran, oracle, trace);
  for (std::size_t i = 0; oracle == nullptr && i < trace.completed && i < trace.results.size(); ++i)
    test[i].type = trace.results[i].type;
  return {std::move(test), oracle, std::move(trace), symptom};
}

Symptom Trials::diagnose(const Test& ran, const Oracle* oracle, const Trace& trace) const {
  if (trace.completed + 1 != ran.size() || trace.failed_builder != no_index)
    return Symptom::Unrelated;
  const Role role = catalog_.callable_of(ran.back()).role;
  const Symptom symptom = symptom_of(trace);
  if (role == Role::Contract || role == Role::Oracle) {
    const bool is_broken = symptom == Symptom::Assertion && trace.error_line == 0;
    const bool is_unreadable =
        oracle != nullptr && oracle->kind == OracleKind::RoundTrip &&
        (trace.outcome == Outcome::Raised || trace.outcome == Outcome::Failed);
    return is_broken || is_unreadable ? Symptom::WrongResult : Symptom::Unrelated;
  }
  // Misusing a returned object, or comparing things that have no order, is the caller's fault.
  const bool is_outside = trace.outcome == Outcome::Failed && trace.error_line == 0;
  return role != Role::Target || is_outside ? Symptom::Unrelated : symptom;
}

Test Trials::flattened(Test test) {
  std::optional<Trace> seen;
  const Test original = test;
  for (Value& statement : test) {
    walk(statement, [&](Value& part) {
      if (part.kind != Kind::Call || !catalog_.callable_of(part).is_rendering) return;
      if (!seen) seen = run(original, nullptr, {.observe = true}).trace;
      const auto found = std::ranges::find(seen->renderings, digest(Test{part}), &Rendering::call);
      if (found == seen->renderings.end() || found->literal.kind() != Syntax::Str) return;
      part.assign_contents(Value::of_text(found->literal.text()));
      part.shape = no_index;
    });
  }
  return test;
}

}  // namespace gen_tests
