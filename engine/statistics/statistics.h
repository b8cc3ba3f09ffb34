// The statistics of a campaign. Each function throws std::invalid_argument for an empty sample.
#pragma once

#include <vector>

namespace gen_tests {

using Sample = std::vector<double>;

struct Summary {
  double median;
  double lower_quartile;
  double upper_quartile;
  double low;  // the 95% percentile bootstrap interval of the median
  double high;
};
Summary summarise(Sample sample);

// `greater` is the p-value for the first sample tending to be the larger, or for positive
// differences.
struct Significance {
  double statistic;
  double two_sided;
  double greater;
  double less;
};

// U of the first sample. Exact if there are no ties and a sample has at most 8 values; otherwise
// normal, with corrections for ties and continuity.
Significance mann_whitney(const Sample& first, const Sample& second);

// Vargha and Delaney: the chance that a value of `first` beats one of `second`, ties counting half.
double a12(const Sample& first, const Sample& second);

// The rank sum of the positive differences, zeros left out. Exact up to 50, ties included.
Significance wilcoxon(Sample differences);

// The adjusted p-values, in the same order.
Sample holm(const Sample& p_values);

}  // namespace gen_tests
