#include <algorithm>

#include "algorithms/fd_random.h"
#include "algorithms/mio.h"
#include "algorithms/mosa.h"
#include "algorithms/whole_suite.h"

namespace gen_tests {
namespace {

template <class Chosen, auto... settings>
std::unique_ptr<Algorithm> make(Search& search) {
  return std::make_unique<Chosen>(search, settings...);
}

struct Entry {
  const char* name;
  std::unique_ptr<Algorithm> (*make)(Search&);
};

constexpr std::array entries{
    Entry{"dynamosa", make<Mosa, Mosa::Targets::Dynamic>},
    Entry{"mosa", make<Mosa, Mosa::Targets::All>},
    Entry{"mio", make<Mio>},
    Entry{"whole-suite", make<WholeSuite, WholeSuite::Memory::None>},
    Entry{"whole-suite-archive", make<WholeSuite, WholeSuite::Memory::Archive>},
    Entry{"fd-random", make<FeedbackRandom>},
};

const Entry& entry_for(const std::string& name) {
  std::string all;
  for (const Entry& entry : entries) {
    if (entry.name == name) return entry;
    all += std::string(all.empty() ? "" : ", ") + entry.name;
  }
  throw OptionError("'algo' must be one of " + all + ", not '" + name + "'" +
                    suggestion(name, algorithm_names()));
}

}  // namespace

std::vector<std::string> algorithm_names() {
  std::vector<std::string> names;
  std::ranges::transform(entries, std::back_inserter(names), &Entry::name);
  return names;
}

void check_algorithm(const std::string& name) { entry_for(name); }

std::unique_ptr<Algorithm> make_algorithm(Search& search) {
  return entry_for(search.options.algo).make(search);
}

}  // namespace gen_tests
