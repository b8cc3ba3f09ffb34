#include "engine/finishing/naturalizer.h"
#include "tests/engine/catch.h"
#include "tests/engine/fake_module.h"

using namespace gen_tests;
using namespace gen_tests::fake;

namespace {

using Arguments = std::vector<Value>;

// The arguments of `dial`, made natural for as long as they `hold`.
template <class Predicate>
Arguments natural(Arguments arguments, const Predicate& hold,
                  const Catalog& catalog = make_catalog()) {
  const Judge judge = [&](const std::vector<Test>& versions) {
    const auto holds = [&](const Test& test) { return hold(test[0].items); };
    return static_cast<std::size_t>(std::ranges::find_if(versions, holds) - versions.begin());
  };
  return naturalize(catalog, {Value::call(Dial, std::move(arguments))}, judge, judge)[0].items;
}

bool always(const Arguments& /*arguments*/) { return true; }
const Arguments same_letter(2, Value::of_text("a"));

}  // namespace

TEST_CASE("natural values: a parameter's name chooses its value") {
  Catalog catalog = make_catalog();
  catalog.callables[Dial].parameters[0].name = "reply_email";
  catalog.callables[Dial].parameters[1].name = "year";
  const Arguments made = natural({Value::of_text("*@."), Value::of_int(1)}, always, catalog);
  CHECK(made[0].text == "alice@example.com");
  CHECK(made[1].integer == 2024);
}

TEST_CASE("natural values: the project's own example comes first") {
  Catalog catalog = make_catalog();
  catalog.slots[0].examples = {Value::of_text("teapot")};
  Arguments given = same_letter;
  given[0].slot = 0;
  CHECK(natural(given, always, catalog)[0].text == "teapot");
}

TEST_CASE("natural values: a name that says nothing gives way to where the value goes") {
  Catalog catalog = make_catalog();
  catalog.slots[0].aliases = {"item", "url"};
  Arguments given = same_letter;
  given[0].slot = 0;
  CHECK(natural(given, always, catalog)[0].text == "https://example.com/docs");
}

TEST_CASE("natural values: a number that must stay large is rounded") {
  const auto is_large = [](const Arguments& given) { return given[0].integer > 1'610'000; };
  const auto is_larger = [](const Arguments& given) { return given[0].integer > 2'000'000; };
  CHECK(natural({Value::of_int(1'614'732), Value::of_int(1)}, is_large)[0].integer == 2'000'000);
  CHECK(natural({Value::of_int(2'314'732), Value::of_int(1)}, is_larger)[0].integer == 2'300'000);
}

TEST_CASE("natural values: unrelated ones differ, and those that must be equal change together") {
  const Arguments apart = natural(same_letter, always);
  CHECK(apart[0].text != apart[1].text);
  const Arguments equal =
      natural(same_letter, [](const Arguments& a) { return a[0].text == a[1].text; });
  CHECK(equal[0].text.size() > 1);
  CHECK(equal[0].text == equal[1].text);
}

TEST_CASE("natural values: syntax and boundaries stay") {
  const auto hold = [](const Arguments& a) {
    return a[0].text.find('=') != std::string::npos && a[1].integer == 2001;
  };
  const Arguments made = natural({Value::of_text("q="), Value::of_int(2001)}, hold);
  CHECK(made[0].text == "pear=apple");
  CHECK(made[1].integer == 2001);
}
