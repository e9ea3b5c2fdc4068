#pragma once

#include <vector>

#include "nearkin/neighbors/options.hpp"
#include "nearkin/similarity/measure.hpp"

namespace nearkin::detail {

/// Turns the sums of a pair into its similarity, by the measure and then by the rules. `Sums` is
/// the measure's own, or those with a count added.
template <BoundMeasure M, class Sums>
struct PairScores {
  using Profile = ProfileOf<M>;

  M measure;
  float min_overlap;
  float shrink;
  /// One for each row.
  std::vector<Profile> profiles{};

  /// False only if an entry has been added.
  [[nodiscard]] NEARKIN_KERNEL static bool may_be_new([[maybe_unused]] const Sums& sums) {
    if constexpr (HasCount<Sums>) {
      return sums.count <= 0;
    } else {
      return true;
    }
  }

  [[nodiscard]] NEARKIN_KERNEL float operator()(const Sums& sums, const Profile& source,
                                                const Profile& target) const {
    if constexpr (HasCount<Sums>) {
      const auto count = static_cast<float>(sums.count);
      if (count < min_overlap) return 0;
      const auto similarity = static_cast<float>(measure.finish(sums, source, target));
      return shrink > 0 ? similarity * ((count - 1) / (count - 1 + shrink)) : similarity;
    } else {
      return static_cast<float>(measure.finish(sums, source, target));
    }
  }
};

}  // namespace nearkin::detail
