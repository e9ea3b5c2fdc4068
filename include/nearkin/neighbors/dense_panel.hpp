#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <optional>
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
             const std::optional<Stars>& stars, Simd simd)
      : cells_{scorer, stars, simd},
        scores_{&scores},
        is_cut_by_target_{scorer.rules().cut == Cut::target},
        profiles_(cells_.width(), scores.profiles.front()) {}

  void load(std::span<const Index> rows) override {
    cells_.load(rows);
    for (std::size_t lane = 0; lane < rows.size(); ++lane) {
      profiles_[lane] = scores_->profiles[rows[lane]];
    }
  }

  [[nodiscard]] Scores score(Index source, Index next) override {
    cells_.prefetch_source(next);
    cells_.sum(source, sums_);
    const Profile& own = scores_->profiles[source];
    finish<false>(own, outward_);
    if constexpr (Symmetric<M>) {
      return {outward_.data(), outward_.data()};
    } else {
      finish<true>(own, inward_);
      if (is_cut_by_target_) return {inward_.data(), outward_.data()};
      return {outward_.data(), inward_.data()};
    }
  }

 private:
  template <std::size_t... Field>
  [[nodiscard]] NEARKIN_KERNEL Sums sums_of(std::size_t lane,
                                            std::index_sequence<Field...> /*fields*/) const {
    return {sums_[Field][lane]...};
  }

  /// A loop of a fixed length into a local array is one that compilers vectorize at -O2.
  template <bool Inward>
  void finish(const Profile& own, std::array<float, widest_panel>& results) const {
    constexpr std::size_t block = 32;
    for (std::size_t first = 0; first < cells_.width(); first += block) {
      std::array<float, block> found;  // NOLINT(*-member-init): filled below
      const Profile* const profiles = profiles_.data() + first;
      for (std::size_t lane = 0; lane < block; ++lane) {
        const Sums sums = sums_of(first + lane, std::make_index_sequence<field_count<Sums>>{});
        found[lane] = Inward ? (*scores_)(sums.mirrored(), profiles[lane], own)
                             : (*scores_)(sums, own, profiles[lane]);
      }
      std::memcpy(results.data() + first, found.data(), sizeof found);
    }
  }

  alignas(64) PanelSums<Sums> sums_{};
  alignas(64) std::array<float, widest_panel> outward_{};
  alignas(64) std::array<float, widest_panel> inward_{};
  PanelCells<Sums> cells_;
  const PairScores<M, Sums>* scores_;
  bool is_cut_by_target_;
  std::vector<Profile> profiles_;
};

}  // namespace nearkin::detail
