#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "nearkin/core/error.hpp"
#include "nearkin/core/numbers.hpp"
#include "nearkin/core/p_value.hpp"
#include "nearkin/core/ranks.hpp"

namespace nearkin {

/// A checked copy of some numbers. A braced list, a container, a span or a dense Eigen vector
/// converts to one. Throws `InvalidArgument` for a number that is not finite or is beyond 1e100.
class Sample {
 public:
  Sample(std::initializer_list<double> values) : values_{values} { check(); }

  template <class Range>
    requires requires(const Range& range) {
      { *std::begin(range) } -> std::convertible_to<double>;
    }
  Sample(const Range& values) {
    values_.reserve(static_cast<std::size_t>(std::distance(std::begin(values), std::end(values))));
    for (const auto value : values) values_.push_back(static_cast<double>(value));
    check();
  }

  [[nodiscard]] std::span<const double> values() const { return values_; }
  [[nodiscard]] std::size_t size() const { return values_.size(); }

 private:
  void check() const {
    constexpr double largest = 1e100;  // Sums of squares stay finite.
    for (std::size_t at = 0; at < values_.size(); ++at) {
      if (detail::is_finite(values_[at]) && std::abs(values_[at]) <= largest) continue;
      detail::require(false, detail::concat("value ", at, " of the sample"), values_[at],
                      "a finite number between -1e100 and 1e100");
    }
  }

  std::vector<double> values_;
};

/// A mean and the spread around it.
struct Summary {
  std::size_t count = 0;
  double mean = 0;
  /// The standard deviation, with divisor count − 1. Unset for a single value.
  std::optional<double> deviation{};

  /// How far the mean itself is likely to be off: deviation / √count.
  [[nodiscard]] std::optional<double> standard_error() const {
    if (!deviation) return {};
    return *deviation / std::sqrt(static_cast<double>(count));
  }
  bool operator==(const Summary&) const = default;
};

struct Correlation {
  /// From −1 to 1.
  double coefficient = 0;
  /// Two-sided, by Student's t. Unset for two pairs, which always lie on a line.
  std::optional<double> p_value{};
};

/// y = slope · x + intercept.
struct Line {
  double slope = 0;
  double intercept = 0;
  /// The share of y's variance that the line explains. Unset when y has none.
  std::optional<double> r_squared{};
};

namespace detail {

/// Sums from the first value, so that the mean of equal values is exactly that value.
[[nodiscard]] inline double mean_of(std::span<const double> values) {
  if (values.empty()) return 0;
  double sum = 0;
  for (const double value : values) sum += value - values.front();
  return values.front() + sum / static_cast<double>(values.size());
}

/// Sums of products of deviations from the means.
struct Comoments {
  double xx = 0;
  double yy = 0;
  double xy = 0;

  void add(double x, double y) {
    xx += x * x;
    yy += y * y;
    xy += x * y;
  }

  [[nodiscard]] static bool varies(double squares) {
    return squares >= std::numeric_limits<double>::min();
  }

  [[nodiscard]] std::optional<double> correlation() const {
    if (!varies(xx) || !varies(yy)) return {};
    // The two slopes multiply to r², with no overflow, and to exactly 1 for equal samples.
    return std::copysign(std::sqrt(std::min(1.0, (xy / xx) * (xy / yy))), xy);
  }
};

[[nodiscard]] inline Comoments comoments(std::span<const double> x, std::span<const double> y) {
  if (x.size() != y.size()) {
    throw InvalidArgument{concat("the samples hold ", x.size(), " and ", y.size(),
                                 " values; expected one of each a pair")};
  }
  const double x_mean = mean_of(x);
  const double y_mean = mean_of(y);
  Comoments sums;
  for (std::size_t at = 0; at < x.size(); ++at) sums.add(x[at] - x_mean, y[at] - y_mean);
  return sums;
}

[[nodiscard]] inline std::optional<Correlation> correlate(std::span<const double> x,
                                                          std::span<const double> y) {
  const std::optional<double> r = comoments(x, y).correlation();
  if (!r) return {};
  if (x.size() == 2) return Correlation{*r};
  return Correlation{*r, correlation_p_value(*r, x.size())};
}

}  // namespace detail

/// Σx / n. Unset for no values.
[[nodiscard]] inline std::optional<double> mean(const Sample& x) {
  if (x.size() == 0) return {};
  return detail::mean_of(x.values());
}

/// Σ(x − x̄)(y − ȳ) / (n − 1). Unset for fewer than two pairs. Like every function of two samples,
/// it throws `InvalidArgument` if their lengths differ.
[[nodiscard]] inline std::optional<double> covariance(const Sample& x, const Sample& y) {
  const detail::Comoments sums = detail::comoments(x.values(), y.values());
  if (x.size() < 2) return {};
  return sums.xy / static_cast<double>(x.size() - 1);
}

/// Unset for no values.
[[nodiscard]] inline std::optional<Summary> summarize(const Sample& x) {
  if (x.size() == 0) return {};
  Summary summary{x.size(), detail::mean_of(x.values())};
  if (const auto variance = covariance(x, x)) summary.deviation = std::sqrt(*variance);
  return summary;
}

/// Pearson's r: the covariance over both standard deviations. Unset unless both samples vary.
[[nodiscard]] inline std::optional<Correlation> pearson_correlation(const Sample& x,
                                                                    const Sample& y) {
  return detail::correlate(x.values(), y.values());
}

/// Spearman's ρ: Pearson's r of the ranks, where equal values share the mean of their ranks. Unset
/// unless both samples vary. Costs O(n).
[[nodiscard]] inline std::optional<Correlation> spearman_correlation(const Sample& x,
                                                                     const Sample& y) {
  return detail::correlate(detail::Ranker<double>{x.values()}.ranks(),
                           detail::Ranker<double>{y.values()}.ranks());
}

/// The line with the least squared error in y. Unset unless x varies.
[[nodiscard]] inline std::optional<Line> least_squares(const Sample& x, const Sample& y) {
  const detail::Comoments sums = detail::comoments(x.values(), y.values());
  if (!detail::Comoments::varies(sums.xx)) return {};
  Line line{.slope = sums.xy / sums.xx};
  line.intercept = detail::mean_of(y.values()) - line.slope * detail::mean_of(x.values());
  if (const std::optional<double> r = sums.correlation()) line.r_squared = *r * *r;
  return line;
}

}  // namespace nearkin
