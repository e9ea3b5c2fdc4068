#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "nearkin/similarity/compare.hpp"
#include "nearkin/similarity/preparation.hpp"

namespace nearkin {
namespace detail {

/// A dot product, divided by one power of the source's size and another of the target's.
struct DiscountedDot {
  using Sums = Dot;
  static constexpr bool branchless = true;

  struct Discounts {
    float as_source = 0;
    float as_target = 0;
  };

  double source_power = 0;
  double target_power = 0;
  /// If not empty, these replace the values, and a vector's size is its count and not its Σx².
  std::vector<float> column_values{};

  [[nodiscard]] bool changes_values() const { return !column_values.empty(); }

  void prepare(const VectorView& raw, std::span<float> values) const {
    std::transform(raw.indices.begin(), raw.indices.end(), values.begin(),
                   [&](Index column) { return column_values[column]; });
  }

  [[nodiscard]] Discounts profile(const VectorView& vector) const {
    const double size = changes_values() ? static_cast<double>(vector.size())
                                         : Preparation::sum_of_squares(vector.values);
    if (size <= 0) return {};
    return {static_cast<float>(std::pow(size, -source_power)),
            static_cast<float>(std::pow(size, -target_power))};
  }

  [[nodiscard]] float finish(Dot shared, Discounts source, Discounts target) const {
    return shared.dot * (source.as_source * target.as_target);
  }
};

}  // namespace detail

/// From source x to target y: Σxy / ((Σx²)^alpha · (Σy²)^(1 − alpha)) (Aiolli 2013). ½ is the
/// cosine; on events, 1 is the share of the source's entries that the target has too.
struct AsymmetricCosine {
  double alpha = 0.7;

  [[nodiscard]] detail::DiscountedDot fit(const Vectors& /*vectors*/) const {
    detail::require_between("alpha", alpha, 0, 1);
    return {alpha, 1 - alpha};
  }

  template <class A, class B>
  [[nodiscard]] double operator()(const A& source, const B& target) const {
    return compare(*this, source, target).similarity;
  }
};

/// A random walk from item j, through a user, to item i: n_j^−alpha · n_i^−beta · Σ 1/n_u over the
/// users who have both, where n counts entries. Values play no part. With `alpha` at 1 it is RP3β
/// as published (Paudel and others 2016); between users, the roles are swapped.
struct Rp3Beta {
  static constexpr bool compares_sets = true;

  double alpha = 0.7;
  double beta = 0.3;

  [[nodiscard]] detail::DiscountedDot fit(const Vectors& vectors) const {
    detail::require_between("alpha", alpha, 0, 2);
    detail::require_between("beta", beta, 0, 2);
    // Half of 1/n_u goes to each side, so that the sum is a plain dot product.
    std::vector<float> steps(vectors.dimension());
    for (Index column = 0; column < vectors.dimension(); ++column) {
      const auto degree = static_cast<double>(vectors.columns().degree(column));
      steps[column] = static_cast<float>(1 / std::sqrt(std::max(degree, 1.0)));
    }
    return {alpha, beta, std::move(steps)};
  }

  template <class A, class B>
  [[nodiscard]] double operator()(const A& source, const B& target) const {
    return compare(*this, source, target).similarity;
  }
};

}  // namespace nearkin
