#include "engine/finishing/naturalizer.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <set>

#include "engine/finishing/lexicon.h"
#include "engine/finishing/substitutes.h"
#include "engine/model/answers.h"
#include "engine/naming/words.h"

namespace gen_tests {
namespace {

constexpr std::size_t most_examples = 4;
constexpr std::size_t most_fresh = 4;  // of the lexicon's values, for one literal
constexpr std::size_t longest_example = 80;
constexpr std::size_t most_text_edits = 12;
constexpr std::size_t ordinary_length = 3;
constexpr std::size_t most_nodes_to_copy = 4;
constexpr double largest_rounded = 1e15;
constexpr std::int64_t recent_year = 2024;
constexpr std::int64_t last_year = 9999;
constexpr std::int64_t leap_cycle = 4;

// A value in a test, with the name of what it stands for.
struct Place {
  Value* value;
  std::string meaning;
  bool is_set_up = false;  // it is part of a file, a document, a mock or the like
};

void list_places(const Catalog& catalog, Value& parent, const std::string& meaning,
                 std::vector<Place>& places) {
  for (std::size_t i = 0; i < parent.items.size(); ++i) {
    Value& item = parent.items[i];
    if (item.pinned || item.kind == Kind::Omitted) continue;
    std::string own = meaning;
    if (parent.kind == Kind::Call) {
      // A recipe's nameless hole, as in `Decimal(...)`, stands for what the recipe does.
      const Callable& callable = catalog.callable_of(parent);
      const std::string& name = callable.parameters[i].name;
      if (!callable.name.empty() || name != "value") own = name;
      if (callable.form == Form::Double) own = callable.action_words;
      // In `split_url(value)`, it is the function that says what the value is.
      if (i == (callable.has_receiver ? 1U : 0U) && is_vague(name) &&
          callable.role <= Role::Private) {
        own = joined({name, words_of(callable.action_words).empty()
                                ? ""
                                : words_of(callable.action_words).back()});
      }
    } else if (i % 2 == 1 && catalog.is_answers(parent)) {
      own = member_at(parent.items[i - 1].text).value_or(meaning);
    } else if (parent.kind == Kind::Dict) {
      own = i % 2 == 0 ? "key" : parent.items[i - 1].text;
    }
    if (item.slot != no_index) own = meaning_of(own, catalog.slots[item.slot]);
    const std::size_t first = places.size();
    places.push_back({&item, own});
    list_places(catalog, item, own, places);
    if (parent.kind != Kind::Call || !catalog.callable_of(parent).is_rendering) continue;
    for (std::size_t inner = first; inner < places.size(); ++inner) places[inner].is_set_up = true;
  }
}

std::vector<Place> places_of(const Catalog& catalog, Test& test) {
  std::vector<Place> places;
  for (Value& statement : test) {
    const std::size_t first = places.size();
    list_places(catalog, statement, "", places);
    for (std::size_t i = first; i < places.size(); ++i)
      places[i].is_set_up |= catalog.callable_of(statement).role == Role::Setup;
  }
  return places;
}

bool is_letter(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; }
bool is_word_part(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

std::string capitalized(std::string text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (i == 0 || !is_letter(text[i - 1]))
      text[i] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[i])));
  }
  return text;
}

// A value that was made for this slot brings its shape along.
void assign(Value& place, const Value& other) {
  if (other.slot == no_index || other.slot != place.slot) return place.assign_contents(other);
  place = other;
}

// To one, two and three significant digits.
std::vector<double> roundings_of(double number) {
  std::vector<double> rounded;
  if (number == 0 || !std::isfinite(number) || std::abs(number) > largest_rounded) return rounded;
  for (int digits = 1; digits <= 3; ++digits) {
    std::array<char, 32> text{};
    std::to_chars(text.begin(), text.end(), number, std::chars_format::general, digits);
    std::from_chars(text.begin(), text.end(), rounded.emplace_back());
  }
  return rounded;
}

class Naturalizer {
 public:
  Naturalizer(const Catalog& catalog, Test test, const Judge& judge)
      : catalog_(catalog), test_(std::move(test)), judge_(&judge) {}

  Test naturalize(const Judge& lenient) {
    use_own_classes();
    move_years_together();
    for (std::size_t at = 0; at < places().size(); ++at) {
      unify_elements(at, lenient);
      improve(at);
      if (const Place place = places()[at]; is_implausible(catalog_, *place.value, place.meaning)) {
        const Judge* strict = std::exchange(judge_, &lenient);
        improve(at);
        judge_ = strict;
      }
      used_.push_back(*places()[at].value);
    }
    return std::move(test_);
  }

  Test fill_lists() {
    for (std::size_t at = 0; at < places().size(); ++at) {
      Value list = *places()[at].value;
      const Shape* shape = catalog_.shape_of(list);
      if (shape == nullptr || shape->kind != ShapeKind::List || list.kind != Kind::List ||
          list.items.empty() || list.items.size() >= ordinary_length || has_references(list)) {
        continue;
      }
      // The rows of a table are worth several, wherever it is.
      const Shape* element = catalog_.shape_of(list.items[0]);
      const bool is_table = shape->fit == Fit::Likely && element != nullptr &&
                            element->kind == ShapeKind::Record && element->fit == Fit::Declared;
      const bool is_small = node_count(list.items[0]) <= most_nodes_to_copy;
      if (!is_table && (places()[at].is_set_up || !is_small)) continue;
      list.items.resize(ordinary_length, Value(list.items.back()));
      take_first(at, {list}, false);
    }
    return std::move(test_);
  }

 private:
  std::vector<Place> places() { return places_of(catalog_, test_); }

  void use_own_classes() {
    for (std::size_t i = 0; i + 1 < test_.size(); ++i) {
      std::vector<Test> versions;
      for (Value& other : substitutes_for(catalog_, test_, test_[i], "")) {
        versions.emplace_back(test_)[i].assign_contents(std::move(other));
      }
      take_first(std::move(versions));
    }
  }

  // Dates may have to keep their order, their distances and their leap years.
  void move_years_together() {
    std::set<std::int64_t> years;
    bool are_plausible = true;
    for (const Place& place : places()) {
      if (place.meaning != "year" || place.value->kind != Kind::Int) continue;
      years.insert(place.value->integer);
      are_plausible &= !is_implausible(catalog_, *place.value, place.meaning);
    }
    if (are_plausible || *years.begin() < 1 || *years.rbegin() > last_year) return;
    const auto moved = [&](const auto& year_for) {
      Test version = test_;
      for (const Place& place : places_of(catalog_, version)) {
        if (place.meaning == "year" && place.value->kind == Kind::Int)
          place.value->integer = year_for(place.value->integer);
      }
      return version;
    };
    const std::int64_t shift = (recent_year - *years.rbegin()) / leap_cycle * leap_cycle;
    const auto by_rank = [&](std::int64_t year) {
      return recent_year + 1 - std::distance(years.find(year), years.end());
    };
    take_first({moved(by_rank), moved([&](std::int64_t year) { return year + shift; })});
  }

  // A list that mixes texts and numbers seldom needs to.
  void unify_elements(std::size_t at, const Judge& lenient) {
    const Place place = places()[at];
    const std::vector<Value>& items = place.value->items;
    const auto is_scalar = [](const Value& item) { return item.is_text() || item.is_number(); };
    if (place.value->kind != Kind::List || !std::ranges::all_of(items, is_scalar) ||
        std::ranges::all_of(items, &Value::is_text) ||
        std::ranges::all_of(items, &Value::is_number))
      return;
    std::vector<Value> uniform;
    for (const auto is_wanted : {&Value::is_text, &Value::is_number}) {
      const Value& sample = *std::ranges::find_if(items, is_wanted);
      for (Value& item : uniform.emplace_back(*place.value).items) {
        if (!(item.*is_wanted)()) item.assign_contents(sample);
      }
    }
    const Judge* strict = std::exchange(judge_, &lenient);
    take_first(at, uniform, false);
    judge_ = strict;
  }

  void improve(std::size_t at) {
    const Place place = places()[at];
    const Shape* shape = catalog_.shape_of(*place.value);
    if ((shape != nullptr && shape->kind == ShapeKind::Choice) ||
        is_among(*place.value, moved_together_))
      return;
    const bool is_scalar = place.value->kind < Kind::List;
    const std::vector<Value> others = substitutes_for(catalog_, test_, *place.value, place.meaning);
    if (!take_first(at, others, false) && is_scalar && has_equal(at)) take_first(at, others, true);
    const Kind kind = places()[at].value->kind;
    if (kind < Kind::Int || kind > Kind::Bytes) return;
    if (!replace(at, candidates(at)) && kind >= Kind::Str) mend_text(at);
  }

  static bool is_among(const Value& value, const std::vector<Value>& others) {
    return std::ranges::any_of(others, [&](const Value& other) {
      return value.is_number() && other.is_number() ? value.number() == other.number()
                                                    : same_contents(value, other);
    });
  }

  // With `with_equals`, each literal that equals this one changes too.
  bool take_first(std::size_t at, const std::vector<Value>& contents, bool with_equals) {
    const Value old = *places()[at].value;
    std::vector<Test> versions;
    for (const Value& other : contents) {
      Test version = test_;
      const std::vector<Place> all = places_of(catalog_, version);
      for (std::size_t i = 0; i < all.size(); ++i) {
        if (i == at || (with_equals && same_contents(*all[i].value, old)))
          assign(*all[i].value, other);
        if (i == at && !with_equals) break;  // the places inside it are gone
      }
      // A key that now repeats another would shift the places.
      Test tidied = version;
      std::ranges::for_each(tidied, tidy);
      if (digest(tidied) == digest(version) && at < places_of(catalog_, version).size())
        versions.push_back(std::move(version));
    }
    return take_first(std::move(versions));
  }

  bool take_first(std::vector<Test> versions) {
    const std::size_t accepted = versions.empty() ? 0 : (*judge_)(versions);
    if (accepted >= versions.size()) return false;
    test_ = std::move(versions[accepted]);
    return true;
  }

  bool has_equal(std::size_t at) {
    const std::vector<Place> all = places();
    return std::ranges::count_if(all, [&](const Place& other) {
             return same_contents(*other.value, *all[at].value);
           }) > 1;
  }

  bool replace(std::size_t at, std::vector<Value> contents) {
    const Value old = *places()[at].value;
    const auto present = std::ranges::find_if(
        contents, [&](const Value& other) { return same_contents(other, old); });
    const bool is_natural = present != contents.end();
    contents.erase(present, contents.end());
    if (take_first(at, contents, false)) return true;
    if (!has_equal(at) || !take_first(at, contents, true)) return is_natural;
    moved_together_.push_back(*places()[at].value);
    return true;
  }

  std::vector<Value> candidates(std::size_t at) {
    const Place place = places()[at];
    const Value& value = *place.value;
    std::vector<Value> found;
    const auto add = [&](const Value& other) {
      const bool may_repeat = place.meaning == "year";  // two dates differ in their months
      if ((may_repeat || !is_among(other, used_)) && !is_among(other, found) &&
          is_in_range(value, other))
        found.push_back(other);
    };
    if (value.slot != no_index) {
      for (const Value& example : catalog_.slots[value.slot].examples) {
        const bool is_telling = example.is_text() ? example.length() > 2 : example.number() > 1;
        const bool fits = example.kind == value.kind && example.length() <= longest_example;
        if (fits && is_telling && found.size() < most_examples) add(example);
      }
    }
    if (value.is_number()) {
      const std::vector<double> numbers = numbers_for(place.meaning, value.kind == Kind::Int);
      for (const double sign : {1.0, -1.0}) {
        for (const double number :
             sign > 0 || value.number() < 0 ? numbers : std::vector<double>()) {
          add(value.kind == Kind::Int ? Value::of_int(std::llround(sign * number))
                                      : Value::of_float(sign * number));
        }
      }
      for (const double number :
           is_ragged(value) ? roundings_of(value.number()) : std::vector<double>())
        add(value.kind == Kind::Int ? Value::of_int(std::llround(number))
                                    : Value::of_float(number));
      return found;
    }
    const std::size_t examples = found.size();
    for (const std::string& text : texts_for(place.meaning)) {
      if (found.size() < examples + most_fresh) add(Value::of_text(text, value.kind));
    }
    // The same, for code that folds case or strips blanks.
    for (std::size_t i = 0, plain = found.size(); i < plain; i += most_fresh) {
      const std::string text = found[i].text;
      for (const std::string& variant :
           {capitalized(text), " " + text + " ", " " + capitalized(text) + " ", text + "\n"}) {
        add(Value::of_text(variant, value.kind));
      }
    }
    return found;
  }

  bool is_in_range(const Value& value, const Value& other) const {
    const Shape* shape = catalog_.shape_of(value);
    const bool has_range =
        shape != nullptr && shape->kind == ShapeKind::Int && shape->low < shape->high;
    const bool was_outside =
        has_range && (value.integer < shape->low || value.integer > shape->high);
    return !has_range || was_outside ||
           (other.integer >= shape->low && other.integer <= shape->high);
  }

  // Blanks become spaces, and control characters go.
  void remove_noise(std::size_t at) {
    const Value value = *places()[at].value;
    std::string spaced = value.text;
    std::ranges::replace_if(spaced, [](unsigned char c) { return std::isspace(c) != 0; }, ' ');
    std::erase_if(spaced, [](char c) { return c < ' ' || c > '~'; });
    if (spaced != value.text) take_first(at, {Value::of_text(spaced, value.kind)}, has_equal(at));
  }

  // The text has syntax that matters. Keep that, and put words in place of the noise around it.
  void mend_text(std::size_t at) {
    remove_noise(at);
    std::size_t edits = 0;
    std::vector<std::string> words = plain_words();
    std::erase_if(words,
                  [&](const std::string& word) { return is_among(Value::of_text(word), used_); });
    const bool with_equals = has_equal(at);
    for (std::size_t start = 0; edits < most_text_edits && !words.empty(); ++edits) {
      const Value value = *places()[at].value;
      const std::string& text = value.text;
      if (start > text.size()) break;
      std::size_t end = start;
      while (end < text.size() && is_word_part(text[end])) ++end;
      std::vector<Value> versions;
      for (const std::string& word : replacements(text, start, end, words[0])) {
        versions.push_back(
            Value::of_text(text.substr(0, start) + word + text.substr(end), value.kind));
      }
      if (take_first(at, versions, with_equals)) {
        end += places()[at].value->text.size() - text.size();
        words.erase(words.begin());
      }
      start = end + 1;
    }
    if (with_equals) moved_together_.push_back(*places()[at].value);
  }

  // For the run of letters and digits from `start` to `end`, which may be empty.
  std::vector<std::string> replacements(const std::string& text, std::size_t start, std::size_t end,
                                        const std::string& word) const {
    const std::string token = text.substr(start, end - start);
    if (token.empty()) {
      // A gap in the syntax, as on each side of a lone `=`. Doubled signs, as in `://`, have none.
      const bool is_at_edge = start == 0 || start == text.size();
      return is_at_edge && !text.empty() && text.size() <= longest_bare_syntax
                 ? std::vector{word}
                 : std::vector<std::string>();
    }
    if (!std::ranges::any_of(token, is_letter) || is_known_word(token)) return {};
    std::vector<std::string> found{word, capitalized(word)};
    // A word of the source with noise stuck to it keeps that word.
    if (token.size() > 1 && !is_letter(token.back())) found.push_back(word + token.back());
    return found;
  }

  bool is_known_word(const std::string& token) const {
    const auto has_it = [&](const Value& known) {
      return known.is_text() && std::ranges::count(words_of(known.text), lower_case(token)) > 0;
    };
    return token.size() > 2 && (std::ranges::any_of(catalog_.constants, has_it) ||
                                std::ranges::any_of(catalog_.slots, [&](const Slot& slot) {
                                  return std::ranges::any_of(slot.examples, has_it);
                                }));
  }

  static constexpr std::size_t longest_bare_syntax = 12;

  const Catalog& catalog_;
  Test test_;
  const Judge* judge_;
  std::vector<Value> used_;
  std::vector<Value> moved_together_;  // literals that have to be equal
};

}  // namespace

Test naturalize(const Catalog& catalog, Test test, const Judge& judge, const Judge& lenient) {
  return Naturalizer(catalog, std::move(test), judge).naturalize(lenient);
}

Test fill_lists(const Catalog& catalog, Test test, const Judge& judge) {
  return Naturalizer(catalog, std::move(test), judge).fill_lists();
}

}  // namespace gen_tests
