#include "engine/finishing/alignment.h"

#include <algorithm>

#include "tests/engine/catch.h"
#include "tests/engine/fake_module.h"

using namespace gen_tests;
using namespace gen_tests::fake;

namespace {

template <class Predicate>
Value aligned(const Value& call, const Value& model, const Predicate& holds) {
  return align({call}, {model}, [&](const std::vector<Test>& versions) {
    const auto is_accepted = [&](const Test& test) { return holds(test[0].items); };
    return static_cast<std::size_t>(std::ranges::find_if(versions, is_accepted) - versions.begin());
  })[0];
}

bool anything_goes(const std::vector<Value>& /*arguments*/) { return true; }

}  // namespace

TEST_CASE("alignment: only the argument that matters differs from the main test") {
  const auto is_negative = [](const std::vector<Value>& given) { return given[0].integer < 0; };
  CHECK(same_contents(aligned(dial(-1, 77), dial(5, 3), is_negative), dial(-1, 3)));
}

TEST_CASE("alignment: a test never becomes the main test, and unrelated values stay apart") {
  CHECK(same_contents(aligned(dial(8, 77), dial(5, 3), anything_goes), dial(5, 77)));
  CHECK(same_contents(aligned(dial(3, 5), dial(5, 3), anything_goes), dial(3, 5)));
}
