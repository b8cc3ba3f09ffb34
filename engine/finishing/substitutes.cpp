#include "engine/finishing/substitutes.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "engine/finishing/lexicon.h"
#include "engine/inputs/scalars.h"

namespace gen_tests {
namespace {

constexpr int earliest_year = 1900;
constexpr int latest_year = 2100;
constexpr std::int64_t smallest_ragged = 100'000;
constexpr int deepest_typical = 2;
constexpr std::size_t typical_length = 2;

bool is_constant(const Callable& recipe, Syntax kind) {
  return recipe.form == Form::Expression && recipe.parameters.empty() &&
         recipe.source.kind() == kind;
}

// A built-in such as `str` works as a callback, and so does a constant function, but a caller
// would pass one that does something.
std::vector<Value> lambdas_of(const Catalog& catalog, const Slot& slot) {
  std::vector<Value> lambdas;
  for (const Shape& shape : slot.shapes) {
    if (shape.kind == ShapeKind::Recipe &&
        is_constant(catalog.callables[shape.target], Syntax::Lambda)) {
      lambdas.push_back(Value::call(shape.target));
    }
  }
  return lambdas;
}

const Shape* likeliest_shape(const Slot& slot) {
  const auto found = std::ranges::min_element(
      slot.shapes, {}, [](const Shape& shape) { return std::pair(shape.fit, -shape.weight); });
  return found == slot.shapes.end() ? nullptr : &*found;
}

bool is_sequence(const Shape& shape) {
  return shape.kind == ShapeKind::List || shape.kind == ShapeKind::Tuple;
}

// False also inside data that may hold anything, such as JSON.
bool has_declared_kind(const Catalog& catalog, const Value& value) {
  if (value.fit != Fit::Declared || value.slot == no_index) return false;
  const auto admits = [&](ShapeKind kind) {
    return std::ranges::any_of(catalog.slots[value.slot].shapes, [&](const Shape& shape) {
      return shape.kind == kind && shape.fit == Fit::Declared;
    });
  };
  return !(admits(ShapeKind::Bool) && admits(ShapeKind::Int) && admits(ShapeKind::Str));
}

// Plain data of the likeliest shape, with the `nth` of the usual values. Nothing for an object.
std::optional<Value> typical(const Catalog& catalog, int slot, const std::string& name,
                             std::size_t nth = 0, int depth = 0) {
  const Shape* shape = likeliest_shape(catalog.slots[slot]);
  if (shape == nullptr || depth > deepest_typical) return std::nullopt;
  const std::string meaning = meaning_of(name, catalog.slots[slot]);
  const bool is_open = shape->kind == ShapeKind::Int && shape->fit != Fit::Declared;
  Value made;
  if (shape->kind == ShapeKind::Str || (is_open && means_text(meaning) && !means_number(meaning))) {
    made = Value::of_text(texts_for(meaning)[nth]);
  } else if (shape->kind == ShapeKind::Int) {
    made = Value::of_int(std::llround(numbers_for(meaning, true)[nth]));
  } else if (is_sequence(*shape) || shape->kind == ShapeKind::Dict) {
    const bool is_list = is_sequence(*shape);
    made = Value::of(is_list ? Kind::List : Kind::Dict);
    if (shape->kind == ShapeKind::Tuple) made.kind = Kind::Tuple;
    for (std::size_t i = 0; i < (is_list ? typical_length : 1); ++i) {
      for (std::size_t child = 0; child < shape->children.size(); ++child) {
        const std::string own = !is_list && child == 0 ? "key" : meaning;
        const auto item = typical(catalog, shape->children[child], own, i, depth + 1);
        if (!item) return std::nullopt;
        made.items.push_back(*item);
      }
    }
  } else {
    return std::nullopt;
  }
  made.slot = slot;
  made.shape = static_cast<std::int16_t>(shape - catalog.slots[slot].shapes.data());
  made.fit = shape->fit;
  return made;
}

// A sequence comes also in mixed case and in each order, for code that folds or sorts its items.
std::vector<Value> with_telling_variants(const Value& usual) {
  if (usual.kind != Kind::List && usual.kind != Kind::Tuple) return {usual};
  Value mixed = usual;
  for (Value& item : mixed.items) {
    if (item.text.empty()) continue;
    const bool is_capital = std::isupper(static_cast<unsigned char>(item.text[0])) != 0;
    if (is_capital != (&item == &mixed.items.back())) swap_case(item.text[0]);
  }
  Value reversed = mixed;
  std::ranges::reverse(reversed.items);
  return {usual, mixed, reversed};
}

// A flag or `None` that the use of the parameter does not call for, or a number where it wants a
// flag.
std::vector<Value> of_likeliest_kind(const Slot& slot, const Value& value,
                                     const std::string& meaning) {
  const Shape* likeliest = likeliest_shape(slot);
  if (likeliest == nullptr) return {};
  if (likeliest->kind == ShapeKind::Bool) {
    return value.kind == Kind::Bool ? std::vector<Value>()
                                    : std::vector{Value::of_bool(true), Value::of_bool(false)};
  }
  if (value.kind > Kind::Bool) return {};
  const Value number = Value::of_int(std::llround(numbers_for(meaning, true)[0]));
  const Value text = Value::of_text(texts_for(meaning)[0]);
  const bool is_evident = likeliest->fit == Fit::Likely && likeliest->kind == ShapeKind::Int;
  return is_evident ? std::vector{number, text} : std::vector{text, number};
}

// The arguments of `call`, given by their names to another callable. Nothing if one is lacking.
std::optional<Value> redirected(const Catalog& catalog, const Value& call, int other) {
  const std::vector<Parameter>& given = catalog.callable_of(call).parameters;
  Value made = Value::call(other);
  for (const Parameter& parameter : catalog.callables[other].parameters) {
    const auto same = std::ranges::find(given, parameter.name, &Parameter::name);
    const bool is_given = same != given.end() && same->passing == parameter.passing;
    made.items.push_back(is_given ? call.items[same - given.begin()] : Value());
    if (made.items.back().kind == Kind::Omitted && !parameter.optional) return std::nullopt;
  }
  made.type = catalog.callables[other].result_type;
  return made;
}

// A method is best shown on its own class, and not on a subclass.
std::vector<Value> of_own_class(const Catalog& catalog, const Test& test, const Value& call) {
  const Callable& tested = catalog.callable_of(test.back());
  const int made = catalog.callable_of(call).result_type;
  const int wanted =
      tested.has_receiver ? catalog.slots[tested.parameters[0].slot].shapes[0].target : no_index;
  std::vector<Value> found;
  if (wanted == no_index || made == wanted || !catalog.is_a(made, wanted)) return found;
  for (const int builder : catalog.types[wanted].builders) {
    const Callable& maker = catalog.callables[builder];
    if (maker.result_type != wanted || maker.form != Form::Function || maker.role == Role::Private)
      continue;
    if (std::optional<Value> other = redirected(catalog, call, builder))
      found.push_back(std::move(*other));
  }
  return found;
}

}  // namespace

std::vector<Value> substitutes_for(const Catalog& catalog, const Test& test, const Value& value,
                                   const std::string& meaning) {
  if (value.kind == Kind::Call) {
    const Callable& recipe = catalog.callable_of(value);
    const bool ignores_arguments = recipe.source.kind() == Syntax::Lambda && !value.items.empty();
    const bool is_poor_callback =
        value.slot != no_index && (is_constant(recipe, Syntax::Name) || ignores_arguments);
    return is_poor_callback ? lambdas_of(catalog, catalog.slots[value.slot])
                            : of_own_class(catalog, test, value);
  }
  if (value.kind == Kind::Ref) {  // an equal object says more than the very same one
    const std::vector<Value>& arguments = test.back().items;
    const Value& origin = test[value.statement()];
    const bool is_repeated =
        arguments.size() > 1 && &value == &arguments[1] && same_contents(value, arguments[0]);
    return is_repeated && !has_references(origin) ? std::vector{origin} : std::vector<Value>();
  }
  const bool is_scalar = value.kind >= Kind::None && value.kind <= Kind::Bytes;
  if (has_declared_kind(catalog, value)) return {};
  if (means_flag(meaning) && value.kind != Kind::Bool && !catalog.is_answers(value))
    return {Value::of_bool(true), Value::of_bool(false)};
  if (value.kind > Kind::Bool && is_out_of_place(catalog, value)) {
    if (const std::optional<Value> usual = typical(catalog, value.slot, meaning))
      return with_telling_variants(*usual);
  }
  if (!is_scalar) return {};
  if (means_number(meaning) && value.kind != Kind::Int) {
    const bool is_whole = value.kind == Kind::Float && std::abs(value.real) < 1e9 &&
                          value.real == std::trunc(value.real);
    std::vector<Value> whole(is_whole ? 1 : 0,
                             Value::of_int(is_whole ? std::llround(value.real) : 0));
    for (const double number : numbers_for(meaning, true))
      whole.push_back(Value::of_int(std::llround(number)));
    return whole;
  }
  if (means_text(meaning) && !means_number(meaning) && value.kind != Kind::Str)
    return {Value::of_text(texts_for(meaning)[0])};
  return value.slot == no_index || value.fit == Fit::Declared
             ? std::vector<Value>()
             : of_likeliest_kind(catalog.slots[value.slot], value, meaning);
}

bool is_out_of_place(const Catalog& catalog, const Value& value) {
  const Shape* own = catalog.shape_of(value);
  if (own == nullptr || value.fit == Fit::Declared || value.kind <= Kind::Bool ||
      value.kind > Kind::Dict)
    return false;
  const Slot& slot = catalog.slots[value.slot];
  const Shape& likeliest = *likeliest_shape(slot);
  const auto is_it = [&](const Value& known) { return same_contents(known, value); };
  const bool is_alike =
      own->kind == likeliest.kind || own->kind >= ShapeKind::Row ||
      (value.is_number() && likeliest.kind == ShapeKind::Int && likeliest.fit <= Fit::Likely);
  return !is_alike && std::ranges::none_of(slot.constants, is_it) &&
         (own->fit > likeliest.fit || 3 * own->weight < likeliest.weight ||
          (value.is_text() && is_sequence(likeliest) && own->weight < likeliest.weight));
}

bool is_ragged(const Value& value) {
  if (value.kind == Kind::Float)
    return std::isfinite(value.real) && value.real * 1e6 != std::round(value.real * 1e6);
  if (value.kind != Kind::Int || std::abs(value.number()) < smallest_ragged) return false;
  // Powers of two and ten are limits, and so are their neighbours.
  return std::ranges::none_of(std::array{-1.0, 0.0, 1.0}, [&](double step) {
    const double near = std::abs(value.number()) + step;
    int exponent = 0;
    return std::fmod(near, 100) == 0 || std::frexp(near, &exponent) == 0.5;
  });
}

bool is_implausible(const Catalog& catalog, const Value& value, const std::string& meaning) {
  const auto is_control = [](char c) { return c >= 0 && c < ' ' && c != '\n' && c != '\t'; };
  const bool is_guessed =
      !has_declared_kind(catalog, value) && (value.is_text() || value.is_number());
  if ((is_guessed && means_flag(meaning)) || is_out_of_place(catalog, value)) return true;
  if (is_guessed && means_number(meaning) != means_text(meaning) &&
      value.is_text() == means_number(meaning)) {
    return true;
  }
  if (value.kind == Kind::Str) return std::ranges::any_of(value.text, is_control);
  if (value.kind == Kind::Bool) return value.fit != Fit::Declared && means_number(meaning);
  return is_ragged(value) || (value.kind == Kind::Int && meaning == "year" &&
                              (value.integer < earliest_year || value.integer > latest_year));
}

}  // namespace gen_tests
