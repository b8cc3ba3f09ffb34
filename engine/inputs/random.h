#pragma once

#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace gen_tests {

// Boost's distributions give the same numbers with every standard library. C++ leaves the
// order of function arguments open, so never draw twice in one argument list.
class Random {
 public:
  explicit Random(std::uint64_t seed);
  ~Random();

  std::int64_t between(std::int64_t low, std::int64_t high);  // both included
  std::size_t below(std::size_t count);
  double unit();
  double gaussian();
  bool chance(double probability) { return unit() < probability; }
  int sign() { return chance(0.5) ? 1 : -1; }
  // An index, in proportion to its weight. Uniform if all weights are zero.
  std::size_t weighted(std::span<const double> weights);

  template <class Items>
  auto& pick(Items& items) {
    return items[below(std::size(items))];
  }

  template <class Item>
  void shuffle(std::vector<Item>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

  // Adds to a bounded pool, in place of a random member once it is full.
  template <class Item>
  void keep(std::vector<Item>& pool, Item item, std::size_t limit) {
    if (pool.size() < limit) {
      pool.push_back(std::move(item));
    } else {
      pick(pool) = std::move(item);
    }
  }

 private:
  struct Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace gen_tests
