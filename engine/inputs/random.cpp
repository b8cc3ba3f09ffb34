#include "engine/inputs/random.h"

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_01.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <numeric>

namespace gen_tests {

struct Random::Engine {
  boost::random::mt19937_64 bits;
};

Random::Random(std::uint64_t seed) : engine_(std::make_unique<Engine>()) {
  engine_->bits.seed(seed);
}

Random::~Random() = default;

std::int64_t Random::between(std::int64_t low, std::int64_t high) {
  return boost::random::uniform_int_distribution<std::int64_t>(low, high)(engine_->bits);
}

std::size_t Random::below(std::size_t count) {
  // The commonest draw by far, so it avoids the distribution's divisions. Counts are small.
  return (engine_->bits() >> 32U) * count >> 32U;
}

double Random::unit() { return boost::random::uniform_01<double>()(engine_->bits); }

double Random::gaussian() { return boost::random::normal_distribution<double>()(engine_->bits); }

std::size_t Random::weighted(std::span<const double> weights) {
  double point = unit() * std::accumulate(weights.begin(), weights.end(), 0.0);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    point -= weights[i];
    if (point < 0) return i;
  }
  return below(weights.size());
}

}  // namespace gen_tests
