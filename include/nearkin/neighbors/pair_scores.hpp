#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "nearkin/core/branchless.hpp"
#include "nearkin/neighbors/kernels/panel_sums.hpp"
#include "nearkin/similarity/measure.hpp"

namespace nearkin::detail {

template <class M, class Sums>
concept UsesPanels = PanelledSums<Sums> && AddsInLanes<M, Sums>;

/// Pairs are scored in vector registers, with profiles that are worth copying side by side.
template <class M, class Sums>
concept FinishesInLanes = UsesPanels<M, Sums> && M::branchless &&
                          std::is_trivially_copyable_v<ProfileOf<M>> && sizeof(ProfileOf<M>) <= 8;

template <class M, class Sums>
concept SingleSum = FinishesInLanes<M, Sums> && sizeof(Sums) == sizeof(float);

/// Turns the sums of a pair into its similarity, by the measure and then by the rules. `Sums` is
/// the measure's own, or those with a count added. If `Reversed`, the other vector is the source.
template <BoundMeasure M, class Sums>
class PairScores {
 public:
  using Profile = ProfileOf<M>;

  PairScores(M bound, const NeighborRules& rules)
      : measure{std::move(bound)},
        min_overlap_{static_cast<float>(
            std::max<std::int64_t>(rules.min_overlap, rules.shrink > 0 ? 2 : 1))},
        shrink_{static_cast<float>(rules.shrink)} {}

  /// False only if an entry has been added.
  [[nodiscard]] NEARKIN_KERNEL static bool may_be_new([[maybe_unused]] const Sums& sums) {
    if constexpr (HasCount<Sums>) {
      return sums.count <= 0;
    } else {
      return true;
    }
  }

  /// False if the score is 0 whatever the measure says.
  [[nodiscard]] NEARKIN_KERNEL bool may_count(const Sums& sums) const {
    if constexpr (HasCount<Sums>) {
      return static_cast<float>(sums.count) >= min_overlap_;
    } else {
      return std::abs(sums.dot) > 0;
    }
  }

  template <bool Reversed>
  [[nodiscard]] NEARKIN_KERNEL float score(const Sums& sums, const Profile& own,
                                           const Profile& theirs) const {
    if constexpr (!FinishesInLanes<M, Sums>) {
      if (!may_count(sums)) return 0;
    }
    auto similarity = static_cast<float>(Reversed ? measure.finish(sums, theirs, own)
                                                  : measure.finish(sums, own, theirs));
    if constexpr (HasCount<Sums>) {
      const float beyond_one = static_cast<float>(sums.count) - 1;
      similarity *= pick(shrink_ > 0, beyond_one / (beyond_one + shrink_), 1.0F);
    }
    return pick(may_count(sums), similarity, 0.0F);
  }

  /// Scores `count` pairs, which is a multiple of 32, from sums that are laid out as `PanelSums`.
  /// `Mirrored` sums were added with the source as the target.
  template <bool Reversed, bool Mirrored = false, class Scalar>
  void score_lanes([[maybe_unused]] Simd simd, const Scalar* fields, const Profile& own,
                   const Profile* theirs, std::size_t count, float* results) const {
    if constexpr (FinishesInLanes<M, Sums>) {
      dispatch(simd, [=, this]<class Isa>(Isa) NEARKIN_KERNEL {
        score_each<Reversed, Mirrored>(fields, own, theirs, count, results);
      });
    } else {
      score_each<Reversed, Mirrored>(fields, own, theirs, count, results);
    }
  }

  M measure;
  /// One for each row, and for a `SingleSum` copies of the last to fill a block.
  std::vector<Profile> profiles{};

 private:
  template <class Scalar, std::size_t... Field>
  [[nodiscard]] NEARKIN_KERNEL static Sums sums_at(const Scalar* fields,
                                                   std::index_sequence<Field...> /*fields*/) {
    return {fields[Field * widest_panel]...};
  }

  template <bool Reversed, bool Mirrored, class Scalar>
  NEARKIN_KERNEL void score_each(const Scalar* fields, const Profile& own, const Profile* theirs,
                                 std::size_t count, float* results) const {
    // At -O2, g++ vectorizes a loop only if it knows the length, and that the arrays are apart.
    constexpr std::size_t block = 32;
    for (std::size_t first = 0; first < count; first += block) {
      std::array<float, block> found;  // NOLINT(*-member-init): filled below
      for (std::size_t lane = 0; lane < block; ++lane) {
        const Sums sums =
            sums_at(fields + first + lane, std::make_index_sequence<field_count<Sums>>{});
        found[lane] = score<Reversed>(Mirrored ? sums.mirrored() : sums, own, theirs[first + lane]);
      }
      for (std::size_t lane = 0; lane < block; ++lane) results[first + lane] = found[lane];
    }
  }

  float min_overlap_;  // Shrinkage takes all from a pair that shares one entry.
  float shrink_;
};

}  // namespace nearkin::detail
