#include "engine/finishing/findings.h"

#include <algorithm>
#include <cmath>

#include "engine/finishing/shrinker.h"

namespace gen_tests {
namespace {

// A call is a hang only if it outlasts these. A wait costs many times its limit on the wall clock.
constexpr Patience before_a_hang{.steps = 1000, .time = 40};
constexpr Patience before_an_endless_wait{.steps = 1000, .time = 8};

// Any code can be made to overflow or crawl by a huge number, or confused by a NaN.
bool has_extreme_number(const Test& test, double largest) {
  bool found = false;
  for (const Value& statement : test) {
    walk(statement, [&](const Value& part) {
      found |= part.is_number() && !(std::abs(part.number()) <= largest);
    });
  }
  return found;
}

// Hints say nothing of a text's format or a collection's length, so with such arguments these
// errors are mostly a refusal of bad input.
bool may_be_bad_format(const Catalog& catalog, const Test& test, const std::string& kind) {
  bool is_loose = std::ranges::count(catalog.callable_of(test.back()).parameters, Passing::Star,
                                     &Parameter::passing) > 0;
  for (const Value& statement : test) {
    walk(statement, [&](const Value& part) { is_loose |= part.is_text() || part.is_collection(); });
  }
  return is_loose && (kind == "KeyError" || kind == "TypeError");
}

// Misusing a returned object, comparing things that have no order, or calling before the
// application has started, is the caller's fault.
bool is_misuse(const Catalog& catalog, const Evaluated& failure) {
  const Trace& trace = failure.trace;
  const auto lacks_set_up = [&](const CallSite& site) {
    return site.is_unset && trace.hits(site.goal);
  };
  if (std::ranges::any_of(catalog.call_sites, lacks_set_up)) return true;
  const Role role = catalog.callable_of(failure.test.back()).role;
  if (role == Role::Contract) return !trace.error.is_name("AssertionError") || trace.error_line > 0;
  return role != Role::Target || (trace.outcome == Outcome::Failed && trace.error_line == 0);
}

// What goes wrong with a class of the test's own making may be that class's fault.
bool defines_a_class(const Catalog& catalog, const Test& test) {
  bool found = false;
  for (const Value& statement : test) {
    walk(statement, [&](const Value& part) {
      found |= part.kind == Kind::Call && catalog.callable_of(part).source.defines_class();
    });
  }
  return found;
}

std::string kind_of(const Catalog& catalog, const Evaluated& failure) {
  if (failure.trace.outcome == Outcome::Timeout) return "hang";
  if (failure.trace.outcome == Outcome::Crashed) return "crash";
  const bool is_contract = catalog.callable_of(failure.test.back()).role == Role::Contract;
  return is_contract ? "contract" : failure.trace.error.text();
}

// Lower is likelier to be a fault. Zero means that it is not worth reporting: these errors are
// how Python itself refuses a value, and callers expect them.
int doubt_about(const std::string& kind) {
  for (const char* expected : {"OverflowError", "MemoryError", "ValueError", "LookupError",
                               "NotImplementedError", "StopIteration", "EOFError", "OSError"}) {
    if (kind == expected) return 0;
  }
  for (const char* sure :
       {"crash", "contract", "UnboundLocalError", "NameError", "AssertionError"}) {
    if (kind == sure) return 1;
  }
  for (const char* likely : {"hang", "IndexError", "ZeroDivisionError", "AttributeError"}) {
    if (kind == likely) return 2;
  }
  return kind == "TypeError" || kind == "KeyError" || kind == "RecursionError" ? 3 : 0;
}

}  // namespace

std::vector<Finding> distil_findings(const Catalog& catalog, const std::vector<Candidate>& failures,
                                     Runner& runner) {
  std::vector<Finding> findings;
  for (const Candidate& failure : failures) {
    const Trace& seen = failure->trace;
    const std::string kind = kind_of(catalog, *failure);
    if (doubt_about(kind) == 0 || is_misuse(catalog, *failure) || runner.is_past(1)) continue;
    const int culprit = failure->test.back().callable();
    const auto fails_alike = [&](const Test& test, const Trace& trace) {
      return trace.outcome == seen.outcome && trace.error == seen.error &&
             trace.failed_builder == no_index && trace.completed + 1 == test.size() &&
             test.back().callable() == culprit &&
             (seen.outcome != Outcome::Failed || trace.error_line == seen.error_line);
    };
    const Test test = shrink(catalog, failure->test, [&](const std::vector<Test>& versions) {
      std::size_t i = 0;
      while (i < versions.size() && !seen.clock_fired && !runner.is_past(1)) {
        if (fails_alike(versions[i], runner.run({&versions[i]}))) return i;
        ++i;
      }
      return versions.size();
    });
    const bool is_slow = kind == "hang" || kind == "RecursionError";
    if (has_extreme_number(test, is_slow ? 100 : 1e6) || may_be_bad_format(catalog, test, kind) ||
        defines_a_class(catalog, test))
      continue;
    const Patience patience = seen.was_waiting ? before_an_endless_wait : before_a_hang;
    Trace trace = runner.run({.test = &test, .observe = true, .patience = patience});
    if (!fails_alike(test, trace)) continue;

    const Callable& callable = catalog.callables[culprit];
    const bool has_line = trace.error_line > 0 && kind != "hang";
    const int line = has_line ? static_cast<int>(trace.error_line) : callable.line;
    const bool is_known = std::ranges::any_of(
        findings, [&](const Finding& other) { return other.kind == kind && other.line == line; });
    if (!is_known) findings.push_back({{test, std::move(trace)}, callable.name, kind, line});
  }
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
    return std::pair(doubt_about(finding.kind), finding.line);
  });
  return findings;
}

}  // namespace gen_tests
