#include "engine/writing/printer.h"

#include "engine/writing/test_file.h"
#include "engine/writing/tokens.h"
#include "tests/engine/cases.h"
#include "tests/engine/catch.h"

using namespace gen_tests;
using namespace gen_tests::fake;

TEST_CASE("printer: parentheses appear only where Python needs them") {
  const Code a = Code::name("a");
  const Code sum = Code::binary(a, "+", integer(1));
  const Code less = Code::binary(a, "<", integer(1));
  CHECK(print(Code::binary(sum, "*", integer(2))) == "(a + 1) * 2");
  CHECK(print(Code::binary(sum, "-", sum)) == "a + 1 - (a + 1)");
  CHECK(print(Code::binary(less, "==", less)) == "(a < 1) == (a < 1)");
  CHECK(print(Code::binary(integer(-2), "**", a)) == "(-2)**a");
  CHECK(print(integer(5).dot("real")) == "(5).real");
  CHECK(print(Code(Syntax::Lambda, "", {sum}).call({})) == "(lambda: a + 1)()");
  CHECK(print(Code::of(Syntax::Tuple, {a})) == "(a,)");
}

TEST_CASE("printer: long lines break where formatters leave them alone") {
  const Code text = Code::of_text(std::string(80, 'a') + ", (");
  const std::string quoted = quote(text.text());
  CHECK(lay_out(Code::name("f").call({integer(1), text}), 0) ==
        "f(\n    1,\n    " + quoted + ",\n)\n");
  const Code check = Code::of(Syntax::Assert, {Code::binary(Code::name("x"), "==", text)});
  CHECK(lay_out(check, 0) == "assert (\n    x\n    == " + quoted + "\n)\n");
}

TEST_CASE("printer: like cases share a table with no ids, and no row twice") {
  const Case first = returning(dial(1, 2), integer(3));
  const Suite suite{{first, returning(dial(4, 2), integer(6)), first}};
  const TestFile file =
      write_tests(make_catalog(), suite, {.module = "fake", .guard = Code::name("guard")});
  CHECK(file.text.find("    [\n        (1, 3),\n        (4, 6),\n    ],\n") != std::string::npos);
  CHECK(file.text.ends_with("(a, expected):\n    assert dial(a, 2) == expected\n"));
}

TEST_CASE("code survives the wire, and broken bytes are refused") {
  const Code code = Code::module("math").dot("hypot").call(
      {Code::of_float(-0.5), Code::of_text(std::string(1, '\0'))});
  const std::string bytes = encode(code);
  CHECK(decode(bytes) == code);
  for (std::size_t size = 1; size < bytes.size(); ++size) {
    CHECK_THROWS_AS(decode(bytes.substr(0, size)), std::invalid_argument);
  }
}
