#include "engine/finishing/assertions.h"

#include "engine/finishing/selection.h"
#include "engine/search/kills.h"
#include "engine/writing/printer.h"
#include "tests/engine/cases.h"
#include "tests/engine/catch.h"

using namespace gen_tests;
using namespace gen_tests::fake;

namespace {

std::vector<std::string> claims_of(const Case& test) {
  std::vector<std::string> claims;
  for (const Fact& fact : test.trace.facts) claims.push_back(print(fact.claim()));
  return claims;
}

Code texts(const std::string& first, const std::string& second) {
  return Code::of(Syntax::List, {Code::of_text(first), Code::of_text(second)});
}

}  // namespace

TEST_CASE("assertions: facts are compared as values") {
  CHECK_FALSE(kills(returned({result_is(integer(2))}), returned({result_is(Code::of_float(2))})));
  CHECK(kills(returned({result_is(Code::of_text("(2)"))}),
              returned({result_is(Code::of_text("2"))})));
}

TEST_CASE("assertions: an extra fact is asserted only if it kills a mutant") {
  const Trace original = returned({field_is("size", 1), field_is("hits", 0, FactKind::Extra),
                                   field_is("misses", 0, FactKind::Extra)});
  Trace mutated = original;
  mutated.facts[2] = field_is("misses", 1, FactKind::Extra);
  Case test{{never(5)}, original};
  choose_assertions(make_catalog(), test, original, {&mutated, 1});
  CHECK(claims_of(test) == std::vector<std::string>{"result.size == 1", "result.misses == 0"});
}

TEST_CASE("assertions: the field in which the input reappears comes before the others") {
  const Fact title{FactKind::Main, Code::of(Syntax::Result).dot("title"), Relation::Equals,
                   Code::of_text("teapot")};
  const Trace original = returned({field_is("size", 1), field_is("pages", 2), title});
  Case test{{Value::call(Never, {Value::of_text("# teapot")})}, original};
  choose_assertions(make_catalog(), test, original, {});
  CHECK(claims_of(test) ==
        std::vector<std::string>{"result.size == 1", R"(result.title == "teapot")"});
}

TEST_CASE("assertions: an unstable order is sorted, and an unstable value drops its test") {
  Case listing = returning(never(5), texts("b", "a"));
  choose_assertions(make_catalog(), listing, returned({result_is(texts("a", "b"))}), {});
  CHECK(claims_of(listing) == std::vector<std::string>{R"(sorted(result) == ["a", "b"])"});
  Case clock = returning(never(5), integer(1));
  choose_assertions(make_catalog(), clock, returned({result_is(integer(2))}), {});
  CHECK(clock.is_dropped);
}

TEST_CASE("selection: what promises nothing is left out") {
  const Code none = Code::of(Syntax::None);
  std::vector<Case> cases{{{dial(1, 2)}, returned({result_is(none, FactKind::Extra)})},
                          {{never(1)}, returned({result_is(none, FactKind::Weak)})},
                          raising(never(2), "AssertionError"),
                          {{never(3)}, returned({result_is(none, FactKind::Extra)})},
                          raising(never(4), "ValueError")};
  CHECK(leave_out_empty_promises(make_catalog(), cases) == 3);
  REQUIRE(cases.size() == 2);
  CHECK(cases[0].test[0].items[0].integer == 3);
}
