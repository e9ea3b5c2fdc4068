#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <variant>

#include "nearkin/similarity/compare.hpp"
#include "nearkin/similarity/cosine.hpp"

namespace nearkin {
namespace detail {

/// Whether floats hold every sum over these values exactly, once the one nearest 0 is taken off.
/// It is so for stars and half stars.
[[nodiscard]] inline bool has_exact_moments(std::span<const float> values) {
  if (values.empty()) return true;
  float low = values.front();
  float high = low;
  for (const float value : values) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  const double steps = 2 * (double{high} - low);
  return are_halves(values) && steps * steps * static_cast<double>(values.size()) <= exact_range;
}

template <class Real>
struct BoundPearson {
  using Sums = MomentsOf<Real>;
  static constexpr bool symmetric = true;
  static constexpr bool branchless = true;

  Scale ends{-1, 1};

  /// How much variance rounding alone could give a vector.
  struct Rounding {
    float of_sums = 0;    ///< For each entry, relative to the mean square.
    float of_values = 0;  ///< From holding the values as floats.
  };

  /// A shift leaves the correlation as it is. This one removes an offset that would swamp the
  /// variance, and never makes a value much larger.
  void prepare(const VectorView& raw, std::span<float> values) const {
    float shift = std::numeric_limits<float>::max();
    for (const float value : raw.values) shift = std::abs(value) < std::abs(shift) ? value : shift;
    for (std::size_t entry = 0; entry < raw.size(); ++entry) {
      values[entry] = raw.values[entry] - shift;
    }
  }

  [[nodiscard]] Rounding profile(const VectorView& /*prepared*/, const VectorView& raw) const {
    if (has_exact_moments(raw.values)) return {};
    float smallest = std::numeric_limits<float>::max();
    for (const float value : raw.values) smallest = std::min(smallest, std::abs(value));
    const float step = smallest * std::numeric_limits<float>::epsilon();
    return {2 * std::numeric_limits<Real>::epsilon(), step * step};
  }

  [[nodiscard]] NEARKIN_KERNEL float finish(const Sums& shared, Rounding source,
                                            Rounding target) const {
    const double n = shared.count;
    // Each is n² times a variance, or 0.
    const auto spread = [n](double sum, double squares, Rounding rounding) {
      constexpr double value_rounding = 0x1p-46;
      const double found = n * squares - sum * sum;
      const double noise =
          n * (squares * (n * rounding.of_sums + value_rounding) + n * rounding.of_values);
      return pick(found > noise, found, 0.0);
    };
    const double spreads =
        spread(shared.sum_x, shared.xx, source) * spread(shared.sum_y, shared.yy, target);
    const double covariance = n * shared.dot - double{shared.sum_x} * shared.sum_y;
    return pick(spreads > 0,
                within_one(static_cast<float>(covariance * inverse_square_root(spreads)), ends),
                0.0F);
  }
};

}  // namespace detail

/// The correlation over the shared entries, with means over those entries too; in [−1, 1]. It is
/// undefined where either side's variance is zero, or only rounding.
struct Pearson {
  [[nodiscard]] double default_shrink() const { return 100; }

  /// Floats, which are twice as fast, wherever they are exact.
  [[nodiscard]] std::variant<detail::BoundPearson<float>, detail::BoundPearson<double>> fit(
      const Vectors& vectors) const {
    for (Index row = 0; row < vectors.size(); ++row) {
      if (!detail::has_exact_moments(vectors[row].values)) return detail::BoundPearson<double>{};
    }
    return detail::BoundPearson<float>{};
  }

  template <class A, class B>
  [[nodiscard]] double operator()(const A& a, const B& b) const {
    return compare(*this, a, b).similarity;
  }
};

}  // namespace nearkin
