#pragma once

#include "nearkin/similarity/compare.hpp"

namespace nearkin {

/// From source A to target B: n / (n + alpha·|A − B| + beta·|B − A|), where n = |A ∩ B|; in
/// [0, 1]. Both at 1 give Jaccard, and both at ½ Dice. Values play no part.
struct Tversky {
  using Sums = Overlap;
  static constexpr bool branchless = true;
  static constexpr bool compares_sets = true;

  double alpha = 0.5;
  double beta = 0.5;

  [[nodiscard]] Tversky fit(const Vectors& /*vectors*/) const {
    detail::require_at_least("alpha", alpha, 0);
    detail::require_at_least("beta", beta, 0);
    return *this;
  }

  [[nodiscard]] float finish(Overlap shared, Profile source, Profile target) const {
    const double n = shared.count;
    return static_cast<float>(n / (n + alpha * (source.count - n) + beta * (target.count - n)));
  }

  template <class A, class B>
  [[nodiscard]] double operator()(const A& source, const B& target) const {
    return compare(*this, source, target).similarity;
  }
};

}  // namespace nearkin
