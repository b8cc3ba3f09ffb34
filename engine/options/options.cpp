#include "engine/options/options.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <sstream>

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

Options::Texts words_of(const std::string& key, const YAML::Node& node) {
  if (node.IsScalar()) return {node.Scalar()};
  if (!node.IsSequence()) throw OptionError("'" + key + "' needs a value or a list of values");
  Options::Texts words;
  for (const auto& item : node) {
    if (!item.IsScalar()) throw OptionError("the list '" + key + "' may hold only plain values");
    words.push_back(item.Scalar());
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
  try {
    const std::vector<YAML::Node> parts = YAML::LoadAll(document);
    Texts seen;
    for (const YAML::Node& root : parts) {
      if (root.IsNull()) continue;
      if (!root.IsMap()) throw OptionError("expected lines of the form 'key: value'");
      for (const auto& entry : root) {
        const std::string& key = entry.first.Scalar();
        if (std::ranges::count(seen, key) > 0) {
          throw OptionError("'" + key + "' is set twice; remove one");
        }
        seen.push_back(key);
        set(key, words_of(key, entry.second));
      }
    }
  } catch (const YAML::Exception& error) {
    throw OptionError("not valid YAML at line " + std::to_string(error.mark.line + 1) + ": " +
                      error.msg);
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
