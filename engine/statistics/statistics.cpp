#include "engine/statistics/statistics.h"

#include <Eigen/Core>
#include <algorithm>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <cmath>
#include <map>
#include <numeric>
#include <stdexcept>

namespace gen_tests {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;

constexpr std::size_t resamples = 1000;

void require_values(const Sample& sample) {
  if (sample.empty()) throw std::invalid_argument("the sample is empty");
}

double quantile(const Sample& sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   position - std::floor(position));
}

std::vector<Index> order_of(const Sample& sample) {
  std::vector<Index> order(sample.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Index i) { return sample[i]; });
  return order;
}

struct Ranks {
  ArrayXd of;       // tied values share their mean rank
  double ties = 0;  // the sum of t^3 - t over groups of t equal values
};

Ranks rank(const Sample& sample) {
  const std::vector<Index> order = order_of(sample);
  Ranks ranks{ArrayXd(order.size())};
  for (std::size_t from = 0, to = 0; from < order.size(); from = to) {
    for (to = from + 1; to < order.size() && sample[order[to]] == sample[order[from]];) ++to;
    for (std::size_t i = from; i < to; ++i)
      ranks.of(order[i]) = static_cast<double>(from + to + 1) / 2;
    const auto count = static_cast<double>(to - from);
    ranks.ties += count * count * count - count;
  }
  return ranks;
}

Significance from_tails(double statistic, double greater, double less) {
  return {statistic, std::min(2 * std::min(greater, less), 1.0), greater, less};
}

// `ways` counts the arrangements that give each value of the statistic.
Significance exactly(double statistic, const ArrayXd& ways, Index observed) {
  return from_tails(statistic, ways.tail(ways.size() - observed).sum() / ways.sum(),
                    ways.head(observed + 1).sum() / ways.sum());
}

Significance normally(double statistic, double mean, double variance, double continuity) {
  if (variance <= 0) return {statistic, 1, 1, 1};
  const auto tail = [&](double excess) {
    return std::erfc((excess - continuity) / std::sqrt(2 * variance)) / 2;
  };
  return from_tails(statistic, tail(statistic - mean), tail(mean - statistic));
}

// The coefficients of the Gaussian binomial, which count the orders with each U.
ArrayXd ways_of_u(Index few, Index many) {
  ArrayXd ways = ArrayXd::Zero(few * many + 1);
  ways(0) = 1;
  for (Index i = 1; i <= few; ++i) {
    for (Index u = ways.size() - 1; u >= many + i; --u) ways(u) -= ways(u - many - i);
    for (Index u = i; u < ways.size(); ++u) ways(u) += ways(u - i);
  }
  return ways;
}

// The places in a sorted sample of each resample's two middle values. They depend on the size
// alone.
const std::vector<std::pair<std::size_t, std::size_t>>& middles_of_resamples(std::size_t size) {
  thread_local std::map<std::size_t, std::vector<std::pair<std::size_t, std::size_t>>> known;
  auto& middles = known[size];
  boost::random::mt19937 engine(1);
  const boost::random::uniform_int_distribution<std::size_t> index(0, size - 1);
  std::vector<std::size_t> counts(size);
  while (middles.size() < resamples) {
    std::ranges::fill(counts, 0);
    for (std::size_t n = 0; n < size; ++n) ++counts[index(engine)];
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    const auto place = [&](std::size_t rank) {
      return std::ranges::upper_bound(counts, rank) - counts.begin();
    };
    middles.emplace_back(place((size - 1) / 2), place(size / 2));
  }
  return middles;
}

}  // namespace

Summary summarise(Sample sample) {
  require_values(sample);
  std::ranges::sort(sample);
  Sample medians;
  for (const auto& [low, high] : middles_of_resamples(sample.size())) {
    medians.push_back(std::lerp(sample[low], sample[high], 0.5));
  }
  std::ranges::sort(medians);
  return {quantile(sample, 0.5), quantile(sample, 0.25), quantile(sample, 0.75),
          quantile(medians, 0.025), quantile(medians, 0.975)};
}

Significance mann_whitney(const Sample& first, const Sample& second) {
  require_values(first);
  require_values(second);
  Sample both = first;
  both.insert(both.end(), second.begin(), second.end());
  const Ranks ranks = rank(both);
  const auto m = static_cast<double>(first.size());
  const auto n = static_cast<double>(second.size());
  const double u = ranks.of.head(std::ssize(first)).sum() - m * (m + 1) / 2;
  if (ranks.ties == 0 && std::min(m, n) <= 8) {
    return exactly(u, ways_of_u(std::lround(std::min(m, n)), std::lround(std::max(m, n))),
                   std::lround(u));
  }
  const double total = m + n;
  return normally(u, m * n / 2, m * n / 12 * (total + 1 - ranks.ties / (total * (total - 1))), 0.5);
}

double a12(const Sample& first, const Sample& second) {
  return mann_whitney(first, second).statistic / static_cast<double>(first.size() * second.size());
}

Significance wilcoxon(Sample differences) {
  require_values(differences);
  std::erase(differences, 0.0);
  Sample sizes(differences.size());
  std::ranges::transform(differences, sizes.begin(), [](double d) { return std::abs(d); });
  const Ranks ranks = rank(sizes);
  const Index count = std::ssize(sizes);
  const double sum = (Eigen::Map<ArrayXd>(differences.data(), count) > 0).select(ranks.of, 0).sum();
  if (count > 50) {
    const auto n = static_cast<double>(count);
    return normally(sum, n * (n + 1) / 4, n * (n + 1) * (2 * n + 1) / 24 - ranks.ties / 48, 0);
  }
  ArrayXd ways =
      ArrayXd::Zero(count * (count + 1) + 1);  // by twice the sum, since ties give halves
  ways(0) = 1;
  for (const double value : ranks.of) {
    const Index step = std::lround(2 * value);
    for (Index i = ways.size() - 1; i >= step; --i) ways(i) += ways(i - step);
  }
  return exactly(sum, ways, std::lround(2 * sum));
}

Sample holm(const Sample& p_values) {
  Sample adjusted(p_values.size());
  auto left = static_cast<double>(p_values.size());
  double largest = 0;
  for (const Index i : order_of(p_values)) {
    adjusted[i] = largest = std::clamp(left-- * p_values[i], largest, 1.0);
  }
  return adjusted;
}

}  // namespace gen_tests
