#include "engine/finishing/shrinker.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <optional>

#include "engine/model/edits.h"

namespace gen_tests {
namespace {

constexpr int most_passes = 4;
constexpr std::size_t most_shorter_texts = 48;

struct Node {
  Value* value = nullptr;
  bool is_optional = false;
};

void list_nodes(const Catalog& catalog, Value& parent, std::vector<Node>& nodes) {
  for (std::size_t i = 0; i < parent.items.size(); ++i) {
    Value& item = parent.items[i];
    if (item.pinned || item.kind == Kind::Omitted) continue;
    nodes.push_back(
        {&item, parent.kind == Kind::Call && catalog.callable_of(parent).parameters[i].optional});
    list_nodes(catalog, item, nodes);
  }
}

std::vector<Node> nodes_of(const Catalog& catalog, Test& test) {
  std::vector<Node> nodes;
  for (Value& statement : test) list_nodes(catalog, statement, nodes);
  return nodes;
}

void simpler_numbers(const Value& value, std::vector<Value>& into) {
  const double number = std::isfinite(value.number()) ? value.number() : 0;
  const double magnitude = std::pow(10, std::floor(std::log10(std::abs(number) + 1)));
  for (const double other :
       {0.0, 1.0, 2.0, 3.0, -1.0, 0.5, 1.5, 10.0, -number, std::round(number),
        std::trunc(number / 10), std::trunc(number / 2), std::round(number / magnitude) * magnitude,
        std::round(number * 10) / 10, std::round(number * 1000) / 1000}) {
    into.push_back(value.kind == Kind::Int ? Value::of_int(std::llround(other))
                                           : Value::of_float(other + 0.0));
  }
}

void simpler_texts(const Value& value, std::vector<Value>& into) {
  const std::string& text = value.text;
  const auto add = [&](std::string other) {
    into.push_back(Value::of_text(std::move(other), value.kind));
  };
  for (const char* plain : {"a", "b", "1", "ab", ""}) add(plain);
  for (std::size_t span = text.size() / 2; span > 0 && into.size() < most_shorter_texts;
       span /= 2) {
    for (std::size_t at = 0; at < text.size() && into.size() < most_shorter_texts; at += span) {
      add(std::string(text).erase(at, span));
    }
  }
  std::string plain = text;
  std::ranges::replace_if(plain, [](char c) { return (c < ' ' && c != '\n') || c > '~'; }, 'a');
  add(plain);
}

// Plain values of the slot's better shapes, in place of an odd or a complex one.
void plainer_kinds(const Catalog& catalog, const Value& value, std::vector<Value>& into) {
  const std::vector<Shape>& shapes = catalog.slots[value.slot].shapes;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const bool is_simple = value.is_number() || value.is_text() || value.kind == Kind::None ||
                           value.kind == Kind::Bool;
    if (shapes[i].fit > value.fit || (shapes[i].fit == value.fit && is_simple)) continue;
    const auto add = [&](Value plain) {
      plain.slot = value.slot;
      plain.shape = static_cast<std::int16_t>(i);
      plain.fit = shapes[i].fit;
      into.push_back(std::move(plain));
    };
    if (shapes[i].kind == ShapeKind::Bool) add(Value::of_bool(true));
    if (shapes[i].kind == ShapeKind::Int) add(Value::of_int(1));
    if (shapes[i].kind == ShapeKind::Float) add(Value::of_float(1));
    if (shapes[i].kind == ShapeKind::Str) add(Value::of_text("a"));
  }
}

// A branch of a rendered tree gives way to a twig of its own, or to a plain choice.
void smaller_branches(const Catalog& catalog, const Value& value, std::vector<Value>& into) {
  if (value.kind != Kind::Call || !catalog.callable_of(value).is_rendering) return;
  walk(value, [&](const Value& part) {
    if (part.slot == value.slot && part.fit <= value.fit) into.push_back(part);
  });
  const std::vector<Shape>& shapes = catalog.slots[value.slot].shapes;
  const auto choice = std::ranges::find(shapes, ShapeKind::Choice, &Shape::kind);
  if (choice == shapes.end() || choice->fit > value.fit) return;
  Value& plain = into.emplace_back(choice->values.at(0));
  plain.slot = value.slot;
  plain.shape = static_cast<std::int16_t>(choice - shapes.begin());
  plain.fit = choice->fit;
}

std::vector<Value> simpler_values(const Catalog& catalog, const Test& test, const Node& node) {
  const Value& value = *node.value;
  const Shape* shape = catalog.shape_of(value);
  std::vector<Value> contents;
  if (node.is_optional) contents.emplace_back();
  if (shape == nullptr || shape->kind != ShapeKind::Choice) {
    if (value.is_number()) simpler_numbers(value, contents);
    if (value.is_text()) simpler_texts(value, contents);
  }
  if (shape != nullptr && shape->kind == ShapeKind::Int && shape->low < shape->high) {
    std::erase_if(contents, [&](const Value& other) {
      return other.kind == Kind::Int && (other.integer < shape->low || other.integer > shape->high);
    });
  }
  // A call that returned its own receiver needs no variable of its own.
  for (std::size_t i = 0; value.kind == Kind::Ref && i < value.statement(); ++i) {
    if (test[i].type == test[value.statement()].type) contents.push_back(Value::ref(i));
  }
  if (value.kind == Kind::List && value.items.empty() && shape != nullptr &&
      shape->kind == ShapeKind::List) {
    Value unknown;
    unknown.slot = shape->children[0];
    unknown.fit = Fit::Likely;
    std::vector<Value> elements;
    plainer_kinds(catalog, unknown, elements);
    for (Value& element : elements) contents.push_back(Value::of(Kind::List, {std::move(element)}));
  }
  const bool is_fixed =
      shape != nullptr && shape->kind >= ShapeKind::Row && shape->kind != ShapeKind::Answers;
  const auto stride = static_cast<std::ptrdiff_t>(value.stride());
  for (std::ptrdiff_t at = 0; value.is_collection() && at < std::ssize(value.items); at += stride) {
    if (is_fixed && shape->kind != ShapeKind::Record) break;
    if (is_fixed && value.fit == Fit::Declared && at / stride < shape->low) continue;  // required
    Value& shorter = contents.emplace_back(value);
    shorter.items.erase(shorter.items.begin() + at, shorter.items.begin() + at + stride);
  }
  std::vector<Value> simpler;
  for (Value& other : contents) simpler.emplace_back(value).assign_contents(std::move(other));
  // Where a double has to stand, a number or a text would be nonsense.
  if (value.slot != no_index && worst_fit(value) != Fit::Doubled)
    plainer_kinds(catalog, value, simpler);
  if (value.slot != no_index) smaller_branches(catalog, value, simpler);
  for (Value& other : simpler) tidy(other);
  const std::uint32_t now = complexity(value);
  std::erase_if(simpler, [&](const Value& other) { return complexity(other) >= now; });
  std::ranges::stable_sort(simpler, {}, [](const Value& other) { return complexity(other); });
  simpler.erase(std::unique(simpler.begin(), simpler.end(), same_contents), simpler.end());
  return simpler;
}

bool take_first(Test& test, std::vector<Test> versions, const Judge& judge) {
  const std::size_t accepted = versions.empty() ? 0 : judge(versions);
  if (accepted >= versions.size()) return false;
  test = std::move(versions[accepted]);
  return true;
}

bool drop_a_statement(const Catalog& catalog, Test& test, const Judge& judge) {
  std::vector<Test> versions;
  for (std::size_t i = test.size(); i-- > 0;) {
    Test shorter = test;
    remove_statement(shorter, i);
    if (!shorter.empty() && catalog.callable_of(shorter.back()).role != Role::Setup) {
      versions.push_back(std::move(shorter));
    }
  }
  return take_first(test, std::move(versions), judge);
}

// The same part of the world, set up by `other` with some of the same arguments: one reply in place
// of two, or the usual answer in place of a failure.
std::optional<Value> plainer_setup(const Catalog& catalog, const Value& setup, int other) {
  const Callable& present = catalog.callable_of(setup);
  const Callable& plain = catalog.callables[other];
  const bool says_less = plain.words == present.words
                             ? plain.parameters.size() < present.parameters.size()
                             : plain.words.empty();
  if (plain.role != Role::Setup || plain.name != present.name || !says_less) return std::nullopt;
  Value call = Value::call(other);
  for (const Parameter& parameter : plain.parameters) {
    const auto same = std::ranges::find(present.parameters, parameter.name, &Parameter::name);
    if (same == present.parameters.end()) return std::nullopt;
    call.items.push_back(setup.items[same - present.parameters.begin()]);
  }
  return call;
}

bool simplify_a_setup(const Catalog& catalog, Test& test, const Judge& judge) {
  std::vector<Test> versions;
  for (std::size_t i = 0; i < test.size(); ++i) {
    if (catalog.callable_of(test[i]).role != Role::Setup) continue;
    for (int other = 0; other < std::ssize(catalog.callables); ++other) {
      if (auto plain = plainer_setup(catalog, test[i], other)) {
        versions.emplace_back(test)[i] = std::move(*plain);
      }
    }
  }
  return take_first(test, std::move(versions), judge);
}

bool simplify_node(const Catalog& catalog, Test& test, std::size_t index, const Judge& judge) {
  const std::vector<Node> nodes = nodes_of(catalog, test);
  if (index >= nodes.size()) return false;
  std::vector<Test> versions;
  for (Value& simpler : simpler_values(catalog, test, nodes[index])) {
    Test& version = versions.emplace_back(test);
    *nodes_of(catalog, version)[index].value = std::move(simpler);
    for (Value& statement : version) tidy(statement);
  }
  return take_first(test, std::move(versions), judge);
}

}  // namespace

Test trim_statements(const Catalog& catalog, Test test, const Judge& judge) {
  while (drop_a_statement(catalog, test, judge)) {
  }
  return test;
}

Test trim(const Catalog& catalog, Test test, const Judge& judge) {
  test = trim_statements(catalog, std::move(test), judge);
  for (std::size_t index = 0; index < nodes_of(catalog, test).size(); ++index) {
    Test version = test;
    const Node node = nodes_of(catalog, version)[index];
    // Shrinking leaves the last answer, since it takes an empty collection for a complex one.
    if (catalog.is_answers(*node.value) && node.value->length() == 1) {
      node.value->items.clear();
    } else if (node.is_optional) {
      node.value->assign_contents({});
    } else {
      continue;
    }
    for (Value& statement : version) tidy(statement);
    take_first(test, {version}, judge);
  }
  return test;
}

Test shrink(const Catalog& catalog, Test test, const Judge& judge) {
  for (int pass = 0; pass < most_passes; ++pass) {
    const std::uint32_t before = complexity(test);
    while (drop_a_statement(catalog, test, judge) || simplify_a_setup(catalog, test, judge)) {
    }
    for (std::size_t index = 0; index < nodes_of(catalog, test).size(); ++index) {
      while (simplify_node(catalog, test, index, judge)) {
      }
    }
    if (complexity(test) == before) break;
  }
  return test;
}

}  // namespace gen_tests
