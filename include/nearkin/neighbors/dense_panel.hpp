#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "nearkin/neighbors/pair_scores.hpp"
#include "nearkin/neighbors/panel_cells.hpp"
#include "nearkin/neighbors/scorer.hpp"

namespace nearkin::detail {

template <class M, PanelledSums Sums>
class DensePanel final : public Panel {
  using Profile = ProfileOf<M>;

 public:
  DensePanel(const Scorer& scorer, const PairScores<M, Sums>& scores,
             std::span<const std::int16_t> units, Simd simd)
      : cells_{scorer, units, simd},
        simd_{simd},
        scores_{&scores},
        is_cut_by_target_{scorer.rules().cut == Cut::target},
        profiles_(widest_panel, scores.profiles.front()) {}

  void load(std::span<const Index> rows) override {
    cells_.load(rows);
    for (std::size_t lane = 0; lane < rows.size(); ++lane) {
      profiles_[lane] = scores_->profiles[rows[lane]];
    }
  }

  [[nodiscard]] Scores score(std::span<const Index> sources) override {
    if constexpr (SingleSum<M, Sums>) {
      dispatch(simd_, [&]<class Isa>(Isa) NEARKIN_KERNEL { score_each(sources); });
    } else {
      score_each(sources);
    }
    if constexpr (Symmetric<M>) return {&outward_, &outward_};
    return is_cut_by_target_ ? Scores{&inward_, &outward_} : Scores{&outward_, &inward_};
  }

 private:
  template <std::size_t... Field>
  [[nodiscard]] NEARKIN_KERNEL Sums sums_of(std::size_t lane,
                                            std::index_sequence<Field...> /*fields*/) const {
    return {sums_[Field][lane]...};
  }

  NEARKIN_KERNEL void score_each(std::span<const Index> sources) {
    for (std::size_t at = 0; at < sources.size(); ++at) {
      if (at + 1 < sources.size()) cells_.prefetch_source(sources[at + 1]);
      cells_.sum(sources[at], sums_);
      const Profile& own = scores_->profiles[sources[at]];
      finish<false>(own, outward_[at].data());
      if constexpr (!Symmetric<M>) finish<true>(own, inward_[at].data());
    }
  }

  /// A loop of a fixed length is one that compilers vectorize at -O2.
  template <bool Inward>
  NEARKIN_KERNEL void finish(const Profile& own, float* __restrict results) const {
    constexpr std::size_t block = 32;
    for (std::size_t first = 0; first < cells_.width(); first += block) {
      const Profile* const profiles = profiles_.data() + first;
#pragma GCC ivdep
      for (std::size_t lane = 0; lane < block; ++lane) {
        const Sums sums = sums_of(first + lane, std::make_index_sequence<field_count<Sums>>{});
        results[first + lane] =
            scores_->template score<Inward>(Inward ? sums.mirrored() : sums, own, profiles[lane]);
      }
    }
  }

  alignas(64) PanelSums<Sums> sums_{};
  alignas(64) Block outward_{};
  alignas(64) Block inward_{};
  PanelCells<Sums> cells_;
  Simd simd_;
  const PairScores<M, Sums>* scores_;
  bool is_cut_by_target_;
  std::vector<Profile> profiles_;
};

}  // namespace nearkin::detail
