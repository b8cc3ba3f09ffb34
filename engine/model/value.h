#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace gen_tests {

enum class Kind : std::uint8_t {
  Omitted,  // an optional argument that is left out
  None,
  Bool,
  Int,
  Float,
  Str,
  Bytes,
  List,
  Tuple,
  Set,
  Dict,    // items alternate between key and value
  Ref,     // the result of statement `integer`
  Call,    // callable `integer`, with one item for each parameter
  Object,  // one that was observed: number `integer` in the observer's list, printed as `text`
};

// How well a value suits the parameter that it is passed to, best first.
enum class Fit : std::uint8_t { Declared, Likely, Guessed, Doubled, Odd };

inline constexpr int no_index = -1;

struct Value {
  Kind kind = Kind::Omitted;
  Fit fit = Fit::Declared;
  bool pinned = false;            // names something in the world, so editing it is pointless
  std::int16_t shape = no_index;  // which shape of `slot` this was drawn from
  std::int32_t slot = no_index;
  std::int32_t type = no_index;  // for a call: the catalog type of its result
  std::int64_t integer = 0;
  double real = 0;
  std::string text;  // UTF-8, or raw bytes
  std::vector<Value> items;

  static Value of(Kind kind, std::vector<Value> items = {});
  static Value of_bool(bool truth);
  static Value of_int(std::int64_t number);
  static Value of_float(double number);
  static Value of_text(std::string text, Kind kind = Kind::Str);
  static Value ref(std::size_t statement);
  static Value call(int callable, std::vector<Value> arguments = {});

  bool is_number() const { return kind == Kind::Int || kind == Kind::Float; }
  bool is_text() const { return kind == Kind::Str || kind == Kind::Bytes; }
  bool is_collection() const { return kind >= Kind::List && kind <= Kind::Dict; }
  double number() const { return kind == Kind::Float ? real : static_cast<double>(integer); }
  int callable() const { return static_cast<int>(integer); }
  std::size_t statement() const { return static_cast<std::size_t>(integer); }
  // Items that make up one element: two in a dictionary, otherwise one.
  std::size_t stride() const { return kind == Kind::Dict ? 2 : 1; }
  std::size_t length() const { return is_text() ? text.size() : items.size() / stride(); }

  // Takes on the contents of `other`, and keeps its own place in the catalog.
  void assign_contents(Value other);
};

// Each statement is a call. A reference only ever points at an earlier statement.
using Test = std::vector<Value>;

// Visits `value` and then everything inside it.
template <class V, class Visit>
void walk(V& value, const Visit& visit) {
  visit(value);
  for (auto& item : value.items) walk(item, visit);
}

bool same_contents(const Value& left, const Value& right);
bool has_references(const Value& value);
std::uint64_t digest(const Test& test);
std::uint64_t digest(const std::string& text, std::uint64_t seed);
std::size_t node_count(const Value& value);

// How hard a value is to read. Archives and the shrinker both minimise this.
std::uint32_t complexity(const Value& value);
std::uint32_t complexity(const Test& test);
Fit worst_fit(const Value& value);
Fit worst_fit(const Test& test);
int count_doubles(const Test& test);

// Drops repeated set members and dictionary keys, and broken UTF-8, at every depth.
void tidy(Value& value);

}  // namespace gen_tests
