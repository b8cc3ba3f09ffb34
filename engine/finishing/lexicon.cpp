#include "engine/finishing/lexicon.h"

#include <algorithm>
#include <cmath>

#include "engine/naming/words.h"

namespace gen_tests {
namespace {

template <class T>
struct Entry {
  const char* meanings;
  std::vector<T> values;
};

const std::vector<Entry<std::string>> texts{
    {"url uri link endpoint href",
     {"https://example.com/docs", "https://example.org/about", "https://example.net/news?page=2"}},
    {"email mail sender recipient", {"alice@example.com", "bob@example.org"}},
    {"host hostname domain server netloc", {"example.com", "example.org"}},
    {"ip address addr", {"192.0.2.1", "192.0.2.7"}},
    {"path file filename filepath fname dest destination",
     {"notes.txt", "report.csv", "docs/guide.md"}},
    {"dir directory folder cwd root dirname", {"docs", "build", "assets"}},
    {"ext extension", {".txt", ".csv"}},
    {"user username author owner login person customer", {"alice", "bob", "carol"}},
    {"password secret token", {"open-sesame", "swordfish"}},
    {"name alias label", {"alpha", "beta", "gamma", "delta"}},
    {"key field attr attribute column prop property option param",
     {"colour", "size", "weight", "shape"}},
    {"reason error warning", {"Something went wrong", "Please try again"}},
    {"message msg", {"Please try again", "See you soon"}},
    {"text string content body description desc doc docstring comment line sentence source s input",
     {"hello world", "good morning", "The quick brown fox", "first line\nsecond line\n"}},
    {"title heading subject header", {"Annual report", "Summary"}},
    {"version release", {"1.2.3", "2.0.0", "1.4.0"}},
    {"date day", {"2024-03-15", "2023-11-02"}},
    {"time timestamp datetime", {"2024-03-15T10:30:00", "10:30:00"}},
    {"sep separator delimiter delim", {",", ";", "-"}},
    {"prefix", {"pre", "app"}},
    {"suffix", {"end", "old"}},
    {"encoding charset codec", {"utf-8", "ascii"}},
    {"method verb", {"GET", "POST"}},
    {"lang language locale", {"en", "fr"}},
    {"currency ccy", {"USD", "EUR"}},
    {"command cmd", {"status", "build"}},
    {"module package", {"shop", "shop.cart"}},
    {"pattern regex", {"[a-z]+", "apple"}},
    {"id identifier code", {"A-100", "B-200"}},
    {"tag category group kind type topic", {"news", "sport", "music"}},
    {"mime mimetype", {"text/plain", "application/json"}},
    {"scheme protocol", {"https", "ftp"}},
    {"glob", {"*.txt", "*.csv"}},
    {"char character letter", {"x", "y"}},
};

const std::vector<Entry<double>> numbers{
    {"year", {2024, 2023, 2022, 2025, 2021, 2020, 2019, 2018, 2017, 2016}},
    {"month", {3, 6, 9, 11, 1, 2}},
    {"day", {15, 20, 5, 10, 25, 12, 18}},
    {"hour", {10, 14, 9}},
    {"minute second timeout interval delay duration", {30, 45, 10}},
    {"port", {8080, 443}},
    {"status", {200, 404}},
    {"age", {30, 42}},
    {"index idx position pos offset start begin low lower min minimum first i", {1, 2, 3}},
    {"end stop high upper max maximum last limit capacity maxsize", {10, 5, 20, 100}},
    {"indent count size length n k num times step depth level digit precision", {3, 2, 5, 4}},
    {"width height", {80, 40, 20}},
    {"amount price cost total balance cent", {100, 250, 40}},
    {"rate ratio fraction probability share", {0.25, 0.5, 0.75}},
    {"id", {101, 202}},
    {"week microsecond millisecond", {2, 3, 500}},
};

// The last word of a name says most: a `user_name` is a name, and `file_count` a count.
template <class T>
std::vector<T> look_up(const std::vector<Entry<T>>& entries, const std::string& name) {
  const std::vector<std::string> words = words_of(name);
  for (auto word = words.rbegin(); word != words.rend(); ++word) {
    for (const Entry<T>& entry : entries) {
      const auto means = [&](const std::string& meaning) {
        return *word == meaning || *word == meaning + "s";
      };
      if (std::ranges::any_of(words_of(entry.meanings), means)) return entry.values;
    }
  }
  return {};
}

}  // namespace

const std::vector<std::string>& plain_words() {
  // Not in order, so that a list of them shows whether it gets sorted.
  static const std::vector<std::string> words{"pear",  "apple", "plum",   "fig",
                                              "mango", "lime",  "cherry", "kiwi"};
  return words;
}

void offer_usual_texts(Catalog& catalog) {
  const auto offer = [&](const std::string& name, int index) {
    const std::vector<std::string> usual = look_up(texts, name);
    Slot& slot = catalog.slots[index];
    // Where the code itself says what it expects, that is worth more.
    if (usual.empty() || is_vague(name) || std::ranges::any_of(slot.constants, &Value::is_text) ||
        std::ranges::count(slot.shapes, ShapeKind::Str, &Shape::kind) == 0) {
      return;
    }
    slot.constants.push_back(Value::of_text(usual[0]));
  };
  for (const Callable& callable : catalog.callables) {
    for (const Parameter& parameter : callable.parameters) {
      if (!callable.name.empty() && callable.role != Role::Setup)
        offer(parameter.name, parameter.slot);
    }
  }
  for (const Slot& slot : catalog.slots) {
    for (const Shape& shape : slot.shapes) {
      for (std::size_t i = 0; shape.kind == ShapeKind::Record && i < shape.children.size(); ++i)
        offer(shape.values[i].text, shape.children[i]);
    }
  }
}

std::string meaning_of(const std::string& name, const Slot& slot) {
  const auto is_telling = [](const std::string& word) {
    return !is_vague(word) &&
           (!look_up(texts, word).empty() || means_number(word) || means_flag(word));
  };
  const auto alias = std::ranges::find_if(slot.aliases, is_telling);
  return is_telling(name) || !look_up(numbers, name).empty() || alias == slot.aliases.end()
             ? name
             : *alias;
}

bool is_vague(const std::string& name) {
  static const std::vector<std::string> vague =
      words_of("value val s string text input data obj x");
  const std::vector<std::string> words = words_of(name);
  return std::ranges::all_of(
      words, [](const std::string& word) { return std::ranges::count(vague, word) > 0; });
}

bool is_in_lexicon(const std::string& text) {
  const auto has_it = [&](const Entry<std::string>& entry) {
    return std::ranges::count(entry.values, text) > 0;
  };
  return std::ranges::count(plain_words(), text) > 0 || std::ranges::any_of(texts, has_it);
}

// Of the name as a whole: `show_name` is a flag, and `key` may be a function.
bool means_text(const std::string& name) {
  return words_of(name).size() == 1 && !look_up(texts, name).empty();
}

bool means_number(const std::string& name) {
  return words_of(name).size() == 1 && !look_up(numbers, name).empty();
}

bool means_flag(const std::string& name) {
  static const std::vector<std::string> verbs = words_of(
      "is has allow use enable disable force ignore skip include exclude show sort keep no auto "
      "explicit strict dry");
  static const std::vector<std::string> adjectives =
      words_of("enabled verbose strict debug quiet force recursive required reverse");
  const std::vector<std::string> words = words_of(name);
  return !words.empty() &&
         std::ranges::count(words.size() > 1 ? verbs : adjectives, words[0]) > 0 &&
         (words.size() == 1 || words.back() == "keys" || look_up(texts, name).empty());
}

std::vector<std::string> texts_for(const std::string& name) {
  std::vector<std::string> found = look_up(texts, name);
  found.insert(found.end(), plain_words().begin(), plain_words().end());
  return found;
}

std::vector<double> numbers_for(const std::string& name, bool is_whole) {
  std::vector<double> found = look_up(numbers, name);
  if (!is_whole) found.insert(found.end(), {2.5, 1.5, 4.5, 0.5, 0.25});
  found.insert(found.end(), {5, 3, 8, 2, 10, 4, 7, 20, 50, 100, 1000});
  if (is_whole) std::erase_if(found, [](double number) { return number != std::trunc(number); });
  return found;
}

}  // namespace gen_tests
