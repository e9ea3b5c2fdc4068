#pragma once

#include "nearkin/similarity/compare.hpp"

namespace nearkin {

/// Shared entries over all entries: |A ∩ B| / |A ∪ B|, in [0, 1]. Values play no part.
struct Jaccard {
  using Sums = Overlap;
  static constexpr bool symmetric = true;
  static constexpr bool branchless = true;
  static constexpr bool compares_sets = true;

  [[nodiscard]] float finish(Overlap shared, Profile source, Profile target) const {
    return shared.count / (source.count + target.count - shared.count);
  }

  template <class A, class B>
  [[nodiscard]] double operator()(const A& a, const B& b) const {
    return compare(*this, a, b).similarity;
  }
};

}  // namespace nearkin
