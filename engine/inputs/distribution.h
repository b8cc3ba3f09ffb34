#pragma once

#include <cstddef>

#include "engine/inputs/random.h"

namespace gen_tests {

template <class Choice>
struct Share {
  Choice choice;
  int percent;
};

// A choice among alternatives, in one draw. Shares that do not add up to 100 do not compile.
template <class Choice, std::size_t Size>
class Distribution {
 public:
  consteval explicit Distribution(const Share<Choice> (&shares)[Size]) {
    int total = 0;
    for (std::size_t i = 0; i < Size; ++i) {
      total += shares[i].percent;
      choices_[i] = shares[i].choice;
      limits_[i] = total / 100.0;
    }
    if (total != 100) throw "the shares must add up to 100";
  }

  Choice draw(Random& random) const {
    const double point = random.unit();
    std::size_t i = 0;
    while (i + 1 < Size && point >= limits_[i]) ++i;
    return choices_[i];
  }

 private:
  Choice choices_[Size]{};
  double limits_[Size]{};
};

template <class Choice, std::size_t Size>
consteval auto shares_of(const Share<Choice> (&shares)[Size]) {
  return Distribution<Choice, Size>(shares);
}

}  // namespace gen_tests
