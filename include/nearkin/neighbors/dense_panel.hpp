#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "nearkin/neighbors/kernels/panel_sums.hpp"
#include "nearkin/neighbors/pair_scores.hpp"
#include "nearkin/neighbors/scorer.hpp"

namespace nearkin::detail {

template <class M, LaneSums Sums>
class DensePanel final : public Panel {
  using Scalar = typename SumsFamily<Sums>::Scalar;
  using Profile = ProfileOf<M>;

 public:
  DensePanel(const Scorer& scorer, const PairScores<M, Sums>& scores, Simd simd)
      : scorer_{&scorer},
        scores_{&scores},
        simd_{simd},
        width_{panel_width(simd)},
        area_{width_ * scorer.rows().columns},
        cells_((marks_presence ? 2 : 1) * area_, 0),
        profiles_(width_, scores.profiles.front()) {}

  void load(std::span<const Index> rows) override {
    write(0);
    rows_ = rows;
    write(1);
    for (std::size_t lane = 0; lane < rows.size(); ++lane) {
      profiles_[lane] = scores_->profiles[rows[lane]];
    }
  }

  [[nodiscard]] Scores score(Index source) override {
    sum_over_panel<Sums>(simd_, scorer_->prepared_row(source), cells_.data(),
                         cells_.data() + (marks_presence ? area_ : 0), sums_);
    const Profile& own = scores_->profiles[source];
    finish<false>(own, outward_);
    if constexpr (Symmetric<M>) {
      return {outward_.data(), outward_.data()};
    } else {
      finish<true>(own, inward_);
      if (scorer_->rules().cut == Cut::target) return {inward_.data(), outward_.data()};
      return {outward_.data(), inward_.data()};
    }
  }

 private:
  static constexpr bool marks_presence = !std::same_as<Sums, Dot>;

  /// Writes the rows in (1), or wipes them out (0).
  void write(Scalar present) {
    for (std::size_t lane = 0; lane < rows_.size(); ++lane) {
      const VectorView row = scorer_->prepared_row(rows_[lane]);
      for (std::size_t entry = 0; entry < row.size(); ++entry) {
        const std::size_t place = row.indices[entry] * width_ + lane;
        cells_[place] = row.values[entry] * present;
        if constexpr (marks_presence) cells_[area_ + place] = present;
      }
    }
  }

  template <std::size_t... Field>
  [[nodiscard]] NEARKIN_KERNEL Sums sums_of(std::size_t lane,
                                            std::index_sequence<Field...> /*fields*/) const {
    return {sums_[Field][lane]...};
  }

  /// A loop of a fixed length into a local array is one that compilers vectorize at -O2.
  template <bool Inward>
  void finish(const Profile& own, std::array<float, widest_panel>& results) const {
    constexpr std::size_t block = panel_width(Simd::portable);
    for (std::size_t first = 0; first < width_; first += block) {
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
  const Scorer* scorer_;
  const PairScores<M, Sums>* scores_;
  Simd simd_;
  std::size_t width_;
  std::size_t area_;
  Buffer<Scalar> cells_;  // The values, and then 1 for each that is present.
  std::vector<Profile> profiles_;
  std::span<const Index> rows_;
};

}  // namespace nearkin::detail
