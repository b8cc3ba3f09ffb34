#include "engine/search/ranking.h"

#include <Eigen/Core>
#include <algorithm>
#include <numeric>

namespace gen_tests {
namespace {

using Matrix = Eigen::ArrayXXd;  // a row for each goal, a column for each test
using Front = std::vector<Eigen::Index>;

// Goals on which all tests agree decide nothing, and there are often many.
std::vector<Eigen::Index> telling_rows(const Matrix& matrix) {
  Eigen::ArrayXd low = matrix.col(0);
  Eigen::ArrayXd high = matrix.col(0);
  for (const auto& column : matrix.colwise()) {
    low = low.min(column);
    high = high.max(column);
  }
  std::vector<Eigen::Index> rows;
  for (Eigen::Index row = 0; row < matrix.rows(); ++row) {
    if (low[row] < high[row] || low[row] < Fitness::unreached) rows.push_back(row);
  }
  return rows;
}

// `rest` is sorted by total fitness, so a test can only be dominated by an earlier one.
Front take_pareto_front(const Matrix& matrix, Front& rest) {
  Front front;
  std::erase_if(rest, [&](Eigen::Index test) {
    const bool is_dominated = std::ranges::any_of(front, [&](Eigen::Index other) {
      return (matrix.col(other) <= matrix.col(test)).all() &&
             (matrix.col(other) < matrix.col(test)).any();
    });
    if (!is_dominated) front.push_back(test);
    return !is_dominated;
  });
  return front;
}

// A test is rare if it is one of few that are best in its front on some goal.
Eigen::ArrayXd spread_of(const Matrix& matrix, const Front& front) {
  const auto size = std::ssize(front);
  Eigen::ArrayXd spread = Eigen::ArrayXd::Zero(size);
  if (matrix.rows() == 0 || front.empty()) return spread;
  Eigen::ArrayXd best = matrix.col(front[0]);
  for (const Eigen::Index test : front) best = best.min(matrix.col(test));
  Eigen::ArrayXd worse = Eigen::ArrayXd::Zero(matrix.rows());
  for (const Eigen::Index test : front) worse += (matrix.col(test) > best).cast<double>();
  for (Eigen::Index i = 0; i < size; ++i) {
    spread[i] = (matrix.col(front[i]) == best).select(worse, 0.0).maxCoeff();
  }
  return spread / static_cast<double>(size);
}

}  // namespace

std::vector<Ranked> select_survivors(const std::vector<Candidate>& tests,
                                     std::span<const int> goals, Fitness& fitness,
                                     std::size_t size) {
  if (tests.empty()) return {};
  Matrix all(std::ssize(goals), std::ssize(tests));
  for (Eigen::Index test = 0; test < all.cols(); ++test) {
    fitness.evaluate(*tests[test], goals, {all.data() + test * all.rows(), goals.size()});
  }
  const std::vector<Eigen::Index> rows = telling_rows(all);
  const Matrix matrix = all(rows, Eigen::indexing::all);

  // On a full tie the later test wins, so that the population drifts across plateaus.
  std::vector<Eigen::Index> best(rows.size(), 0);
  for (Eigen::Index test = 1; test < matrix.cols(); ++test) {
    const std::size_t length = tests[test]->test.size();
    for (Eigen::Index row = 0; row < matrix.rows(); ++row) {
      const double gap = matrix(row, test) - matrix(row, best[row]);
      if (gap < 0 || (gap == 0 && length <= tests[best[row]]->test.size())) best[row] = test;
    }
  }
  std::vector<int> best_for(tests.size(), no_index);
  for (std::size_t row = 0; row < rows.size(); ++row) best_for[best[row]] = goals[rows[row]];
  Front front;
  Front rest;
  for (Eigen::Index test = matrix.cols(); test-- > 0;) {
    (best_for[test] == no_index ? rest : front).push_back(test);
  }
  const Eigen::ArrayXd totals = matrix.colwise().sum();
  std::ranges::stable_sort(rest, {}, [&](Eigen::Index test) { return totals[test]; });

  std::vector<Ranked> survivors;
  for (int rank = 0;; ++rank) {
    const Eigen::ArrayXd spread = spread_of(matrix, front);
    const auto start = std::ssize(survivors);
    for (Eigen::Index i = 0; i < spread.size(); ++i) {
      survivors.push_back({tests[front[i]], rank, spread[i], best_for[front[i]]});
    }
    if (rank > 0 && survivors.size() > size) {
      std::stable_sort(survivors.begin() + start, survivors.end(),
                       [](const Ranked& a, const Ranked& b) { return a.spread > b.spread; });
      survivors.resize(size);
    }
    if (survivors.size() >= size || rest.empty()) return survivors;
    front = take_pareto_front(matrix, rest);
  }
}

}  // namespace gen_tests
