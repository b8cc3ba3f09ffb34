#include "engine/inputs/mutator.h"

#include <algorithm>

#include "engine/inputs/weights.h"
#include "engine/model/edits.h"

namespace gen_tests {
namespace {

constexpr std::size_t most_nodes = 300;
constexpr std::size_t most_elements = 16;
constexpr int deepest_nesting = 14;
constexpr int mutation_attempts = 8;
constexpr int attempts_to_avoid_resting = 4;  // every callable may be resting

// An argument, or a part of one, that may be changed.
struct Site {
  Value* value;
  bool is_optional;
  int owner;
  int depth;
};

void collect_sites(const Catalog& catalog, Value& parent, int owner, int depth,
                   std::vector<Site>& given, std::vector<Site>& omitted) {
  const Callable* callable = parent.kind == Kind::Call ? &catalog.callable_of(parent) : nullptr;
  if (callable != nullptr && callable->role <= Role::Private) owner = parent.callable();
  for (std::size_t i = 0; i < parent.items.size(); ++i) {
    Value& item = parent.items[i];
    const bool is_receiver = callable != nullptr && callable->has_receiver && i == 0;
    if (item.pinned || (is_receiver && item.kind == Kind::Ref)) continue;
    const bool is_optional = callable != nullptr && callable->parameters[i].optional;
    (item.kind == Kind::Omitted ? omitted : given).push_back({&item, is_optional, owner, depth});
    collect_sites(catalog, item, owner, depth + 1, given, omitted);
  }
}

int nesting(const Value& value) {
  int deepest = 0;
  for (const Value& item : value.items) deepest = std::max(deepest, nesting(item));
  return deepest + 1;
}

// The mutation that was drawn, or the nearest that this collection allows.
CollectionMutation applicable(CollectionMutation drawn, const Value& collection) {
  if (collection.length() == 0) return CollectionMutation::Add;
  if (collection.length() >= most_elements) return CollectionMutation::Erase;
  const bool repeats_a_key =
      drawn == CollectionMutation::Duplicate && collection.kind == Kind::Dict;
  return repeats_a_key ? CollectionMutation::Rotate : drawn;
}

}  // namespace

Mutator::Mutator(const Catalog& catalog, const Options& options, const Knowledge& knowledge,
                 ValueFactory& values, TestFactory& tests, Random& random)
    : catalog_(catalog),
      options_(options),
      knowledge_(knowledge),
      values_(values),
      tests_(tests),
      random_(random),
      follower_(catalog, values, tests, random) {}

void Mutator::mutate(Test& test, std::span<const Hint> hints, int goal) {
  if (test.empty() || follow_a_hint(test, hints, goal)) return;
  if (random_.chance(options_.value_mutation)) {
    mutate_values(test);
  } else {
    mutate_statements(test);
  }
}

void Mutator::mutate_values(Test& test) {
  do {
    const bool takes_last = random_.chance(chance_to::change_last_statement);
    change_statement(test, takes_last ? test.size() - 1 : random_.below(test.size()));
  } while (random_.chance(chance_to::change_another_value));
}

// Fraser and Arcuri's three operators, each applied independently.
void Mutator::mutate_statements(Test& test) {
  bool changed = false;
  for (int attempt = 0; !changed && attempt < mutation_attempts; ++attempt) {
    if (random_.chance(options_.delete_rate)) changed |= delete_statements(test);
    if (random_.chance(options_.change_rate)) changed |= change_statements(test);
    if (random_.chance(options_.insert_rate)) changed |= insert_statements(test);
  }
}

bool Mutator::follow_a_hint(Test& test, std::span<const Hint> hints, int goal) {
  if (hints.empty() || !random_.chance(chance_to::follow_hint)) return false;
  const auto about_goal = std::ranges::find(hints, goal, &Hint::goal);
  const bool focus = goal != no_index && about_goal != hints.end() &&
                     random_.chance(chance_to::prefer_hint_about_goal);
  const Hint& hint = focus ? *about_goal : random_.pick(hints);
  return (options_.operand_hints || hint.kind == HintKind::Need) && follower_.follow(test, hint);
}

bool Mutator::delete_statements(Test& test) {
  const std::size_t size = test.size();
  for (std::size_t i = size; i-- > 0;) {
    if (i < test.size() && random_.below(size) == 0) remove_statement(test, i);
  }
  return test.size() != size;
}

bool Mutator::change_statements(Test& test) {
  bool changed = false;
  for (std::size_t i = 0; i < test.size(); ++i) {
    if (random_.below(test.size()) != 0) continue;
    change_statement(test, i);
    changed = true;
  }
  return changed;
}

bool Mutator::insert_statements(Test& test) {
  const std::size_t size = test.size();
  for (double chance = options_.statement_insertion;
       std::ssize(test) < options_.max_test_length && random_.chance(chance);
       chance *= options_.statement_insertion) {
    if (options_.repeat_calls && !test.empty() && random_.chance(chance_to::repeat_call)) {
      // Repeating a call builds state: a fuller queue, a higher count.
      const std::size_t position = random_.below(test.size());
      insert_statement(test, position + 1, test[position]);
      if (random_.chance(chance_to::vary_repeated_call))
        change_statement(test, position + random_.below(2));
    } else {
      const bool at_end = options_.favour_late_calls && random_.chance(chance_to::insert_at_end);
      tests_.insert_call(test, at_end ? test.size() : random_.below(test.size() + 1));
    }
  }
  return test.size() != size;
}

void Mutator::change_statement(Test& test, std::size_t position) {
  Value& statement = test[position];
  const int type = statement.type;
  const Role role = catalog_.callable_of(statement).role;
  std::vector<Site> given;
  std::vector<Site> omitted;
  collect_sites(catalog_, statement, test.back().callable(), 0, given, omitted);
  const bool has_sites = !given.empty() || !omitted.empty();
  if (type != no_index && role != Role::Setup &&
      random_.chance(has_sites ? chance_to::replace_call
                               : chance_to::replace_call_without_arguments)) {
    if (auto other = values_.make_instance(type, {test, position, statement.callable()})) {
      statement = std::move(*other);
      return;
    }
  }
  if (!has_sites) return;
  const bool fill =
      given.empty() || (!omitted.empty() && random_.chance(chance_to::fill_omitted_argument));
  const Site site = random_.pick(fill ? omitted : given);
  // The factory may copy from the test, so the test stays whole until the new value is ready.
  Value changed = *site.value;
  change_value(changed, site.is_optional, {test, position, site.owner, site.depth});
  *site.value = std::move(changed);
}

void Mutator::change_value(Value& value, bool is_optional, const Place& place) {
  const int slot = value.slot;
  const Shape* shape = catalog_.shape_of(value);
  if (is_optional && value.kind != Kind::Omitted && random_.chance(chance_to::omit_argument)) {
    value = Value();
    value.slot = slot;
    return;
  }
  const bool is_editable =
      (value.is_number() || value.is_text() || value.is_collection() || value.kind == Kind::Bool) &&
      (shape == nullptr || shape->kind != ShapeKind::Choice);
  if (slot != no_index && (!is_editable || random_.chance(chance_to::regenerate_value))) {
    value = values_.make(slot, place);
  } else if (value.kind == Kind::Bool) {
    value.integer = 1 - value.integer;
  } else if (value.is_number()) {
    values_.scalars(slot, place).edit_number(value, options_.integer_step);
  } else if (value.is_text()) {
    values_.scalars(slot, place).edit_text(value.text);
  } else if (value.is_collection()) {
    change_collection(value, place);
  }
}

void Mutator::change_collection(Value& collection, const Place& place) {
  const Shape* shape = catalog_.shape_of(collection);
  auto& items = collection.items;
  if (catalog_.is_answers(collection) && (items.empty() || random_.chance(0.5))) {
    values_.add_unasked_answer(collection, *shape, place);
    return;
  }
  if (catalog_.is_answers(collection)) {
    const auto entry =
        items.begin() + 2 * static_cast<std::ptrdiff_t>(random_.below(collection.length()));
    items.erase(entry, entry + 2);
    return;
  }
  if (shape != nullptr && shape->kind >= ShapeKind::Row && shape->kind <= ShapeKind::Matrix &&
      (shape->kind == ShapeKind::Row || collection.fit == Fit::Declared ||
       random_.chance(chance_to::regenerate_guessed_structure))) {
    collection = values_.make_shape(collection.slot, collection.shape, place);
    return;
  }
  const std::size_t size = collection.length();
  const CollectionMutation mutation = applicable(collection_mutations.draw(random_), collection);
  if (mutation == CollectionMutation::Add) {
    values_.add_element(collection, place);
    return;
  }
  const auto stride = static_cast<std::ptrdiff_t>(collection.stride());
  const auto element = items.begin() + static_cast<std::ptrdiff_t>(random_.below(size)) * stride;
  if (mutation == CollectionMutation::Erase) {
    items.erase(element, element + stride);
  } else if (mutation == CollectionMutation::Duplicate) {
    items.insert(element, Value(*element));
  } else {
    std::rotate(items.begin(), element, items.end());
  }
}

std::pair<Test, Test> Mutator::cross(const Test& first, const Test& second) {
  const double point = random_.unit();
  const auto cut = [&](const Test& test) {
    return std::min(test.size(),
                    1 + static_cast<std::size_t>(point * static_cast<double>(test.size() - 1)));
  };
  const auto child = [&](const Test& head, const Test& tail) {
    Test test(head.begin(), head.begin() + static_cast<std::ptrdiff_t>(cut(head)));
    append_tail(test, tail, cut(tail));
    return test;
  };
  return {child(first, second), child(second, first)};
}

// The limits loosen with each attempt, since some modules have no small test.
std::size_t Mutator::runnable_length(const Test& test, int attempt) const {
  // A receiver and its set-up may push a test a little past the limit.
  const auto longest = static_cast<std::size_t>(options_.max_test_length + 2);
  const std::size_t node_limit = most_nodes * (1 + attempt);
  const int nesting_limit = deepest_nesting * (attempt == 0 ? 1 : 3);
  const bool avoids_resting = attempt < attempts_to_avoid_resting;
  std::size_t nodes = 0;
  std::size_t length = 0;
  for (const Value& statement : test) {
    nodes += node_count(statement);
    if (length == longest || nodes > node_limit || nesting(statement) > nesting_limit) break;
    if (avoids_resting && knowledge_.is_resting(statement.callable())) break;
    ++length;
    if (catalog_.callable_of(statement).role == Role::Contract) break;
  }
  return length;
}

void Mutator::repair(Test& test) {
  for (int attempt = 0;; ++attempt) {
    test.resize(runnable_length(test, attempt));
    while (!test.empty() && catalog_.callable_of(test.back()).role == Role::Setup) test.pop_back();
    if (!test.empty()) break;
    test = tests_.random_test();
  }
  for (Value& statement : test) {
    knowledge_.clamp(statement);
    tidy(statement);
  }
}

}  // namespace gen_tests
