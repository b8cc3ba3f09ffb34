#include <algorithm>

#include "tests/engine/catch.h"
#include "tests/engine/fake_module.h"

using namespace gen_tests;
using namespace gen_tests::fake;

namespace {

constexpr int tries = 200;

Hint wants(Value seen, Value wanted, int goal = no_index) {
  return {HintKind::Replace, goal, std::move(seen), std::move(wanted)};
}

Hint wants_number(int seen, int wanted, int goal = no_index) {
  return wants(Value::of_int(seen), Value::of_int(wanted), goal);
}

// What the one argument of a call becomes, each time that the hint can be followed.
std::vector<Value> outcomes(const Value& argument, const Hint& hint,
                            Catalog catalog = make_catalog()) {
  Bench bench(plain_options(), 1, std::move(catalog));
  HintFollower follower(bench.catalog, bench.search.values, bench.search.tests,
                        bench.search.random);
  std::vector<Value> all;
  for (int i = 0; i < tries; ++i) {
    Test test{Value::call(Never, {argument})};
    if (follower.follow(test, hint)) all.push_back(test[0].items[0]);
  }
  return all;
}

auto count_of(const std::vector<Value>& values, const Value& wanted) {
  return std::ranges::count_if(values, [&](const Value& v) { return same_contents(v, wanted); });
}

// How many mutations of `never(5)` give `never(wanted)`.
int mutations_to(int wanted, const Options& options, const std::vector<Hint>& hints, int goal) {
  Bench bench(options);
  int count = 0;
  for (int i = 0; i < 5 * tries; ++i) {
    Test test{never(5)};
    bench.search.mutator.mutate(test, hints, goal);
    count += digest(test) == digest(Test{never(wanted)}) ? 1 : 0;
  }
  return count;
}

}  // namespace

TEST_CASE("hints: a compared number becomes the wanted one, or a neighbour") {
  const auto all = outcomes(Value::of_int(5), wants_number(5, 70'419));
  CHECK(count_of(all, Value::of_int(70'419)) > tries / 4);
  CHECK(count_of(all, Value::of_int(70'418)) > 0);
  CHECK(count_of(all, Value::of_int(70'420)) > 0);
}

TEST_CASE("hints: the input of a computed operand moves by the gap, either way and scaled") {
  Catalog catalog = make_catalog();
  catalog.constants = {Value::of_int(37)};
  const auto all = outcomes(Value::of_int(5), wants_number(1000, 1000 + 3700), catalog);
  CHECK(count_of(all, Value::of_int(5 + 3700)) > 0);
  CHECK(count_of(all, Value::of_int(5 - 3700)) > 0);
  CHECK(count_of(all, Value::of_int(5 + 3700 / 37)) > 0);
  CHECK(count_of(all, Value::of_int(5 + 3700 * 37)) > 0);
}

TEST_CASE("hints: a compared length resizes the value") {
  CHECK(count_of(outcomes(Value::of_text("xy"), wants_number(2, 5)), Value::of_text("xyaaa")) > 0);
  const auto lists = outcomes(Value::of(Kind::List), wants_number(0, 7));
  CHECK(std::ranges::count(lists, 7U, &Value::length) > 0);
}

TEST_CASE("hints: a number that was parsed is replaced in its text, at the same width") {
  const auto all = outcomes(Value::of_text("at 10:05"), wants_number(5, 45));
  CHECK(count_of(all, Value::of_text("at 10:45")) > 0);
}

TEST_CASE("hints: a compared part of a text is replaced in place, whatever its case") {
  const Hint hint = wants(Value::of_text("get"), Value::of_text("post"));
  const auto all = outcomes(Value::of_text("GET /index"), hint);
  CHECK(count_of(all, Value::of_text("post /index")) > tries / 2);
}

TEST_CASE("hints: a missing key is added, with a value") {
  const Hint hint{.kind = HintKind::Member, .wanted = Value::of_int(404)};
  const auto all = outcomes(Value::of(Kind::Dict), hint);
  REQUIRE(all.size() == tries);
  CHECK(std::ranges::all_of(all, [](const Value& dictionary) {
    return dictionary.items.size() == 2 && dictionary.items[0].integer == 404;
  }));
}

TEST_CASE("hints: a sequence that was too short grows") {
  const auto all = outcomes(Value::of(Kind::List, {Value::of_int(1)}), {.kind = HintKind::Longer});
  REQUIRE(all.size() == tries);
  CHECK(std::ranges::all_of(all, [](const Value& list) { return list.length() > 1; }));
}

TEST_CASE("hints: a sample replaces a text, but neither a number nor a pinned name") {
  const Hint hint{.kind = HintKind::Sample, .wanted = Value::of_text("AB-1234")};
  Value text = Value::of_text("a");
  CHECK(count_of(outcomes(text, hint), hint.wanted) == tries);
  CHECK(outcomes(Value::of_int(1), hint).empty());
  text.pinned = true;
  CHECK(outcomes(text, hint).empty());
}

TEST_CASE("hints: mutation prefers the hint about its goal, and none under --no-operand-hints") {
  const std::vector hints{wants_number(5, 70'419, OuterTrue), wants_number(5, 81'523, InnerTrue)};
  Options options = plain_options();
  CHECK(mutations_to(81'523, options, hints, InnerTrue) >
        2 * mutations_to(70'419, options, hints, InnerTrue));
  options.operand_hints = false;
  CHECK(mutations_to(81'523, options, hints, InnerTrue) == 0);
}
