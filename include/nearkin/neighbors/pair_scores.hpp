#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <type_traits>
#include <vector>

#include "nearkin/neighbors/kernels/screen.hpp"
#include "nearkin/neighbors/options.hpp"
#include "nearkin/similarity/measure.hpp"

namespace nearkin::detail {

/// Sums of one float, with a profile that is worth copying. Such pairs are scored in registers.
template <class M, class Sums>
concept SingleSum = AddsInLanes<M, Sums> && sizeof(Sums) == sizeof(float) &&
                    std::is_trivially_copyable_v<ProfileOf<M>> && sizeof(ProfileOf<M>) <= 8;

/// Turns the sums of a pair into its similarity, by the measure and then by the rules. `Sums` is
/// the measure's own, or those with a count added.
template <BoundMeasure M, class Sums>
struct PairScores {
  using Profile = ProfileOf<M>;

  M measure;
  float min_overlap;
  float shrink;
  /// One for each row, and copies of the last to fill a block.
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

  /// If `Reversed`, the other vector is the source.
  template <bool Reversed>
  [[nodiscard]] NEARKIN_KERNEL float score(const Sums& sums, const Profile& own,
                                           const Profile& theirs) const {
    return Reversed ? (*this)(sums, theirs, own) : (*this)(sums, own, theirs);
  }

  /// For a `SingleSum`, each array goes on to the end of its last block.
  template <bool Reversed>
  void score_all([[maybe_unused]] Simd simd, const Sums* sums, const Profile& own,
                 const Profile* theirs, std::size_t count, float* results) const {
    if constexpr (SingleSum<M, Sums>) {
      dispatch(simd, [=, this]<class Isa>(Isa) NEARKIN_KERNEL {
        score_blocks<Reversed>(sums, own, theirs, count, results);
      });
    } else {
      for (std::size_t at = 0; at < count; ++at) {
        results[at] = score<Reversed>(sums[at], own, theirs[at]);
      }
    }
  }

  /// At -O2, compilers vectorize a loop only if they know its length to be a whole multiple.
  template <bool Reversed>
  NEARKIN_KERNEL void score_blocks(const Sums* __restrict sums, Profile own,
                                   const Profile* __restrict theirs, std::size_t count,
                                   float* __restrict results) const {
    const std::size_t size = whole_blocks(count);
#pragma GCC ivdep
    for (std::size_t at = 0; at < size; ++at)
      results[at] = score<Reversed>(sums[at], own, theirs[at]);
  }
};

}  // namespace nearkin::detail
