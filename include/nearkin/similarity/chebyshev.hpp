#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <optional>
#include <vector>

#include "nearkin/similarity/distance_weight.hpp"

namespace nearkin {
namespace detail {

template <class Real>
struct LargestGapOf {
  Real count{};
  Real gap{};

  NEARKIN_KERNEL void add(const Real& x, const Real& y, const Real& present) {
    using std::abs;
    using std::max;
    count += present;
    gap = max(gap, abs(x * present - y));
  }
  [[nodiscard]] LargestGapOf mirrored() const { return *this; }
};

struct BoundChebyshev {
  using Sums = LargestGapOf<float>;
  static constexpr bool symmetric = true;
  static constexpr bool branchless = true;

  [[nodiscard]] float finish(Sums shared, Profile /*source*/, Profile /*target*/) const {
    return 1 / (1 + shared.gap);
  }
  [[nodiscard]] std::optional<double> distance(Sums shared, Profile /*source*/,
                                               Profile /*target*/) const {
    return shared.count > 0 ? std::optional<double>{shared.gap} : std::nullopt;
  }
};

/// Two rows, each with a stored 0 wherever only the other has an entry.
[[nodiscard]] inline SparseRows padded_to_union(const SparseRows& two) {
  std::vector<Index> either;
  std::set_union(two[0].indices.begin(), two[0].indices.end(), two[1].indices.begin(),
                 two[1].indices.end(), std::back_inserter(either));
  SparseRows padded{.columns = two.columns};
  for (const VectorView& row : {two[0], two[1]}) {
    std::size_t entry = 0;
    for (const Index column : either) {
      const bool stored = entry < row.size() && row.indices[entry] == column;
      padded.indices.push_back(column);
      padded.values.push_back(stored ? row.values[entry++] : 0);
    }
    padded.offsets.push_back(padded.indices.size());
  }
  return padded;
}

}  // namespace detail

/// d = max |x − y|, and the similarity is 1/(1 + d). A model refuses `Over::whole`, since a maximum
/// over whole vectors does not follow from the shared entries.
struct Chebyshev {
  Over over = Over::shared;

  [[nodiscard]] double default_shrink() const { return detail::distance_shrink; }

  [[nodiscard]] detail::BoundChebyshev fit(const Vectors& /*vectors*/) const {
    detail::require(over == Over::shared, "over", "all", "shared, for Chebyshev in a model");
    return {};
  }

  template <class A, class B>
  [[nodiscard]] double operator()(const A& a, const B& b) const {
    return alone(a, b).similarity;
  }

  /// Infinite if it runs over no entry.
  template <class A, class B>
  [[nodiscard]] double distance(const A& a, const B& b) const {
    return detail::distance_or_infinity(alone(a, b));
  }

 private:
  template <class A, class B>
  [[nodiscard]] Comparison alone(const A& a, const B& b) const {
    SparseRows two = detail::two_rows(a, b, false);
    if (over == Over::whole) two = detail::padded_to_union(two);
    return detail::compare_bound(detail::BoundChebyshev{}, two[0], two[1]);
  }
};

}  // namespace nearkin
