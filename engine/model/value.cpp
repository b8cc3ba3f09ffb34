#include "engine/model/value.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/model/utf8.h"

namespace gen_tests {
namespace {

std::uint64_t mix(std::uint64_t state, std::uint64_t word) {
  state = (state ^ word) * 0x9e3779b97f4a7c15ULL;
  return state ^ (state >> 29U);
}

std::uint32_t digits(double number) {
  return std::bit_width(static_cast<std::uint64_t>(std::min(std::abs(number), 1e18) + 1)) - 1;
}

// Zero and empty values make a test say little, so they count as harder than small ones.
std::uint32_t own_complexity(const Value& value) {
  switch (value.kind) {
    case Kind::Omitted:
      return 0;
    case Kind::Int:
      return value.integer == 0 ? 7 : 4 + digits(value.number()) + (value.integer < 0 ? 3 : 0);
    case Kind::Float:
      if (!std::isfinite(value.real)) return 40;
      return (value.real == 0 ? 8 : 5) + digits(value.real) + (std::signbit(value.real) ? 2 : 0) +
             (value.real * 2 == std::round(value.real * 2) ? 0 : 6) +
             (value.real * 1000 == std::round(value.real * 1000) ? 0 : 12);
    case Kind::Str:
    case Kind::Bytes: {
      const auto unusual = std::ranges::count_if(
          value.text, [](char c) { return (c < ' ' && c != '\n') || c > '~'; });
      return 4 + static_cast<std::uint32_t>(value.text.empty() ? 4 : value.text.size()) +
             3 * static_cast<std::uint32_t>(unusual);
    }
    case Kind::Call:
      return 12;
    case Kind::Ref:
      return 4 + static_cast<std::uint32_t>(value.statement());
    default:
      return value.is_collection() && value.items.empty() ? 17 : 4;
  }
}

// Python treats 1, 1.0 and True as one key.
bool same_key(const Value& left, const Value& right) {
  const auto numeric = [](const Value& v) { return v.is_number() || v.kind == Kind::Bool; };
  return numeric(left) && numeric(right) ? left.number() == right.number()
                                         : same_contents(left, right);
}

void drop_repeated_keys(Value& value) {
  auto& items = value.items;
  const auto stride = static_cast<std::ptrdiff_t>(value.stride());
  for (auto key = items.begin(); key != items.end();) {
    auto earlier = items.begin();
    while (earlier != key && !same_key(*earlier, *key)) earlier += stride;
    key = earlier == key ? key + stride : items.erase(key, key + stride);
  }
}

}  // namespace

Value Value::of(Kind kind, std::vector<Value> items) {
  Value value;
  value.kind = kind;
  value.items = std::move(items);
  return value;
}

Value Value::of_bool(bool truth) {
  Value value = of(Kind::Bool);
  value.integer = truth ? 1 : 0;
  return value;
}

Value Value::of_int(std::int64_t number) {
  Value value = of(Kind::Int);
  value.integer = number;
  return value;
}

Value Value::of_float(double number) {
  Value value = of(Kind::Float);
  value.real = number;
  return value;
}

Value Value::of_text(std::string text, Kind kind) {
  Value value = of(kind);
  value.text = std::move(text);
  return value;
}

Value Value::ref(std::size_t statement) {
  Value value = of(Kind::Ref);
  value.integer = static_cast<std::int64_t>(statement);
  return value;
}

Value Value::call(int callable, std::vector<Value> arguments) {
  Value value = of(Kind::Call, std::move(arguments));
  value.integer = callable;
  return value;
}

void Value::assign_contents(Value other) {
  kind = other.kind;
  type = other.type;
  integer = other.integer;
  real = other.real;
  text = std::move(other.text);
  items = std::move(other.items);
}

bool same_contents(const Value& left, const Value& right) {
  return left.kind == right.kind && left.integer == right.integer &&
         std::bit_cast<std::uint64_t>(left.real) == std::bit_cast<std::uint64_t>(right.real) &&
         left.text == right.text && std::ranges::equal(left.items, right.items, same_contents);
}

bool has_references(const Value& value) {
  return value.kind == Kind::Ref || std::ranges::any_of(value.items, has_references);
}

std::uint64_t digest(const std::string& text, std::uint64_t seed) {
  for (const char c : text) seed = mix(seed, static_cast<unsigned char>(c));
  return mix(seed, text.size());
}

std::uint64_t digest(const Test& test) {
  std::uint64_t state = 1;
  for (const Value& statement : test) {
    walk(statement, [&](const Value& value) {
      state = mix(state, static_cast<std::uint64_t>(value.kind) | value.items.size() << 8U);
      state = mix(state, static_cast<std::uint64_t>(value.integer));
      state = digest(value.text, mix(state, std::bit_cast<std::uint64_t>(value.real)));
    });
  }
  return state;
}

std::size_t node_count(const Value& value) {
  std::size_t count = 1;
  for (const Value& item : value.items) count += node_count(item);
  return count;
}

std::uint32_t complexity(const Value& value) {
  std::uint32_t total = own_complexity(value);
  if (value.kind != Kind::Omitted && value.fit == Fit::Odd) total += 60;
  if (value.kind != Kind::Omitted && value.fit == Fit::Doubled) total += 80;
  if (value.kind != Kind::Omitted && value.fit == Fit::Guessed) total += 8;
  for (const Value& item : value.items) total += complexity(item);
  return total;
}

std::uint32_t complexity(const Test& test) {
  std::uint32_t total = 0;
  for (const Value& statement : test) total += complexity(statement);
  return total;
}

Fit worst_fit(const Value& value) {
  Fit worst = value.kind == Kind::Omitted ? Fit::Declared : value.fit;
  for (const Value& item : value.items) worst = std::max(worst, worst_fit(item));
  return worst;
}

Fit worst_fit(const Test& test) {
  Fit worst = Fit::Declared;
  for (const Value& statement : test) worst = std::max(worst, worst_fit(statement));
  return worst;
}

int count_doubles(const Test& test) {
  int count = 0;
  for (const Value& statement : test) {
    walk(statement, [&](const Value& part) { count += part.fit == Fit::Doubled ? 1 : 0; });
  }
  return count;
}

void tidy(Value& value) {
  for (Value& item : value.items) tidy(item);
  if (value.kind == Kind::Str) repair_utf8(value.text);
  if (value.kind == Kind::Set || value.kind == Kind::Dict) drop_repeated_keys(value);
}

}  // namespace gen_tests
