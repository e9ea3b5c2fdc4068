#pragma once

#include <algorithm>
#include <cmath>
#include <variant>

#include "nearkin/core/branchless.hpp"
#include "nearkin/similarity/compare.hpp"
#include "nearkin/similarity/over.hpp"
#include "nearkin/similarity/preparation.hpp"

namespace nearkin {
namespace detail {

/// Rounding can take a cosine just past its ends.
[[nodiscard]] inline float within_one(float cosine, Scale ends = {-1, 1}) {
  const float capped = cosine < ends.high ? cosine : ends.high;
  return capped > ends.low ? capped : ends.low;
}

/// 1/√x, and 0 for a vector of zeros.
[[nodiscard]] inline float inverse_root(double squares) {
  constexpr double least = 1e-36;  // The product of two inverses must fit a float.
  return squares > least ? static_cast<float>(1 / std::sqrt(squares)) : 0;
}

struct WholeCosine : Preparation {
  using Sums = Dot;
  static constexpr bool symmetric = true;
  static constexpr bool branchless = true;

  double added = 0;
  /// Against constants, g++ makes the clamp a branch, and then does not vectorize `finish`.
  Scale ends{-1, 1};

  [[nodiscard]] float profile(const VectorView& vector) const {
    return inverse_root(sum_of_squares(vector.values) + added);
  }
  [[nodiscard]] NEARKIN_KERNEL float finish(Dot shared, float source, float target) const {
    return within_one(shared.dot * (source * target), ends);
  }
};

struct SharedCosine : Preparation {
  using Sums = Products;
  static constexpr bool symmetric = true;
  static constexpr bool branchless = true;

  double added = 0;
  Scale ends{-1, 1};

  [[nodiscard]] NEARKIN_KERNEL float finish(const Products& shared, Profile /*source*/,
                                            Profile /*target*/) const {
    // In doubles, so that equal cosines of small whole numbers round to the same float.
    const double squares = (shared.xx + added) * (shared.yy + added);
    return pick(squares > 0,
                within_one(static_cast<float>(shared.dot * inverse_square_root(squares)), ends),
                0.0F);
  }
};

/// The cosine Σxy / √((Σx² + a)(Σy² + a)) of vectors that `Less` has been taken from, in [−1, 1].
template <Offset Less, Over DefaultOver = Over::whole, int DefaultRidge = 0, int DefaultShrink = 0>
struct BasicCosine {
  /// The entries that the norms run over.
  Over over = DefaultOver;
  /// Sets a to this many times the mean square of all values, so that short vectors count less.
  double ridge = DefaultRidge;
  /// For `Cosine` only.
  Weighting weighting = Weighting::none;

  [[nodiscard]] static BasicCosine textbook() { return {.ridge = 0}; }
  [[nodiscard]] double default_shrink() const {
    if (over == DefaultOver) return DefaultShrink;
    return over == Over::shared ? 100 : 0;
  }

  [[nodiscard]] std::variant<WholeCosine, SharedCosine> fit(const Vectors& vectors) const {
    require_at_least("ridge", ridge, 0);
    const Preparation preparation{vectors, Less, weighting};
    const double added = ridge > 0 ? ridge * preparation.mean_square(vectors) : 0;
    if (over == Over::whole) return WholeCosine{preparation, added};
    return SharedCosine{preparation, added};
  }

  template <class A, class B>
  [[nodiscard]] double operator()(const A& a, const B& b) const {
    return compare(*this, a, b).similarity;
  }
};

}  // namespace detail

/// The cosine of the stored values; a missing one counts as 0.
using Cosine = detail::BasicCosine<detail::Offset::none>;

/// The cosine of each vector minus its own mean.
using CenteredCosine = detail::BasicCosine<detail::Offset::own_mean, Over::whole, 0, 25>;

/// The cosine of each entry minus the other axis's mean: for items, the user's.
using AdjustedCosine = detail::BasicCosine<detail::Offset::column_mean, Over::whole, 0, 25>;

/// The cosine of each rating minus its baseline μ + b_u + b_i, with a ridge of 25.
using BaselineCosine = detail::BasicCosine<detail::Offset::baseline, Over::whole, 25>;

/// The cosine of baseline residuals, with norms over the shared entries.
using PearsonBaseline = detail::BasicCosine<detail::Offset::baseline, Over::shared, 0, 100>;

}  // namespace nearkin
