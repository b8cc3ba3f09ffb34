#include "engine/finishing/alignment.h"

#include <algorithm>

namespace gen_tests {
namespace {

// How many nodes a value may gain, so that a short input does not give way to a whole document.
constexpr std::size_t most_added_nodes = 6;

struct Counterparts {
  Value* own;
  const Value* model;
};

void pair_parts(Value& own, const Value& model, std::vector<Counterparts>& found);

void pair_values(Value& own, const Value& model, std::vector<Counterparts>& found) {
  if (own.kind == Kind::Omitted || model.kind == Kind::Omitted || same_contents(own, model)) return;
  if (!own.pinned && !has_references(own) && !has_references(model) &&
      node_count(model) <= node_count(own) + most_added_nodes) {
    found.push_back({&own, &model});
  }
  pair_parts(own, model, found);
}

// The arguments of one callable correspond, and so do the values under one key.
void pair_parts(Value& own, const Value& model, std::vector<Counterparts>& found) {
  if (own.kind != model.kind) return;
  if (own.kind == Kind::Call && own.callable() == model.callable()) {
    for (std::size_t i = 0; i < own.items.size(); ++i)
      pair_values(own.items[i], model.items[i], found);
  }
  for (std::size_t i = 0; own.kind == Kind::Dict && i < own.items.size(); i += 2) {
    for (std::size_t k = 0; k < model.items.size(); k += 2) {
      if (same_contents(own.items[i], model.items[k]))
        pair_values(own.items[i + 1], model.items[k + 1], found);
    }
  }
}

// An object may be built in a statement of its own in one test, and in place in the other.
std::vector<Value*> calls_in(Test& test) {
  std::vector<Value*> calls;
  for (auto statement = test.rbegin(); statement != test.rend(); ++statement) {
    calls.push_back(&*statement);
    if (!statement->items.empty() && statement->items[0].kind == Kind::Call)
      calls.push_back(statement->items.data());
  }
  return calls;
}

std::vector<Counterparts> differences(Test& test, Test& model) {
  std::vector<Counterparts> found;
  std::vector<Value*> unpaired = calls_in(model);
  for (Value* call : calls_in(test)) {
    const auto same = std::ranges::find(unpaired, call->callable(), &Value::callable);
    if (same == unpaired.end()) continue;
    pair_parts(*call, **same, found);
    unpaired.erase(same);
  }
  return found;
}

// Unrelated values must go on differing.
bool would_repeat(const Test& test, const Value& value) {
  bool is_found = false;
  for (const Value& statement : test) {
    walk(statement, [&](const Value& part) { is_found |= same_contents(part, value); });
  }
  return is_found && value.kind > Kind::Bool;
}

}  // namespace

Test align(Test test, const Test& model, const Judge& judge) {
  Test source = model;
  for (std::size_t at = 0;;) {
    Test version = test;
    const std::vector<Counterparts> found = differences(version, source);
    if (at >= found.size()) return test;
    *found[at].own = *found[at].model;
    const bool is_distinct =
        !would_repeat(test, *found[at].model) && digest(version) != digest(model);
    if (is_distinct && judge({version}) == 0) {
      test = std::move(version);  // the next difference has moved up to this place
    } else {
      ++at;
    }
  }
}

}  // namespace gen_tests
