#include "engine/options/options.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <sstream>

#include "engine/options/outline.h"

namespace gen_tests {
namespace {

struct Request {
  const std::string& name;
  const Options::Texts& words;
  double low;
  double high;

  const std::string& word() const {
    if (words.size() != 1) throw OptionError("'" + name + "' takes exactly one value");
    return words[0];
  }
  [[noreturn]] void refuse(const std::string& expected) const {
    throw OptionError("'" + name + "' must be " + expected + ", not '" + word() + "'");
  }
};

void parse(const Request& request, Options::Texts& into) { into = request.words; }
void parse(const Request& request, Options::Text& into) { into = request.word(); }

void parse(const Request& request, bool& into) {
  if (!YAML::convert<bool>::decode(YAML::Node(request.word()), into)) {
    request.refuse("true or false");
  }
}

template <class Number>
void parse(const Request& request, Number& into) {
  const std::string& word = request.word();
  const char* const end = word.data() + word.size();
  Number number{};
  const auto [stop, error] = std::from_chars(word.data(), end, number);
  const auto size = static_cast<double>(number);
  if (error != std::errc() || stop != end || !(size >= request.low && size <= request.high)) {
    std::ostringstream expected;
    expected << (std::is_integral_v<Number> ? "a whole number" : "a number") << " from "
             << request.low << " to " << request.high;
    request.refuse(expected.str());
  }
  into = number;
}

std::size_t edit_distance(const std::string& from, const std::string& to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

Options::Texts words_of(const Outline& entry) {
  if (entry.kind == Outline::Kind::Text) return {entry.text};
  Options::Texts words;
  for (const Outline& item : entry.members) {
    if (entry.kind != Outline::Kind::List || item.kind != Outline::Kind::Text) {
      throw OptionError("'" + entry.key + "' needs a value or a list of values");
    }
    words.push_back(item.text);
  }
  return words;
}

}  // namespace

void Options::set(const std::string& name, const Texts& words) {
  std::string key = name;
  std::replace(key.begin(), key.end(), '-', '_');
#define OPTION(type, field, initial, low, high, group, help) \
  if (key == #field) return parse({name, words, low, high}, field);
#include "engine/options/options.def"
#undef OPTION
  Texts known;
  for (const OptionInfo& option : describe(*this)) known.push_back(option.name);
  throw OptionError("unknown key '" + name + "'" + suggestion(key, known));
}

void Options::load_yaml(const std::string& document) {
  const Outline root = read_outline(document);
  if (root.kind == Outline::Kind::List || !root.text.empty()) {
    throw OptionError("expected lines of the form 'key: value'");
  }
  for (const Outline& entry : root.members) {
    if (std::ranges::count(root.members, entry.key, &Outline::key) > 1) {
      throw OptionError("'" + entry.key + "' is set twice; remove one");
    }
    if (entry.kind == Outline::Kind::Text && entry.text.empty()) {
      throw OptionError("'" + entry.key + "' needs a value or a list of values");
    }
    set(entry.key, words_of(entry));
  }
}

std::vector<OptionInfo> describe(const Options& options) {
  std::vector<OptionInfo> all;
#define OPTION(type, name, initial, low, high, group, help) \
  all.push_back({#name, group, help, options.name});
#include "engine/options/options.def"
#undef OPTION
  return all;
}

std::string suggestion(const std::string& word, const std::vector<std::string>& known) {
  std::string advice;
  std::size_t nearest = 2 + word.size() / 3;
  for (const std::string& candidate : known) {
    const bool cut_short = word.size() > 3 && candidate.starts_with(word);
    const bool drawn_out = candidate.size() > 3 && word.starts_with(candidate);
    const std::size_t distance = cut_short || drawn_out ? 1 : edit_distance(word, candidate);
    if (distance < nearest) {
      nearest = distance;
      advice = "; did you mean '" + candidate + "'?";
    }
  }
  return advice;
}

}  // namespace gen_tests
