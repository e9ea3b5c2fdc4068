#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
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
    for (std::size_t at = 0; at < sources.size(); ++at) {
      if (at + 1 < sources.size()) cells_.prefetch_source(sources[at + 1]);
      cells_.sum(sources[at], sums_);
      finish<false>(sources[at], outward_[at].data());
      if constexpr (!Symmetric<M>) finish<true>(sources[at], inward_[at].data());
    }
    if constexpr (Symmetric<M>) return {&outward_, &outward_};
    return is_cut_by_target_ ? Scores{&inward_, &outward_} : Scores{&outward_, &inward_};
  }

 private:
  template <bool Inward>
  void finish(Index source, float* results) const {
    scores_->template score_lanes<Inward, Inward>(simd_, sums_.data(), scores_->profiles[source],
                                                  profiles_.data(), cells_.width(), results);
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
