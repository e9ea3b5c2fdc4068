#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include "nearkin/neighbors/scorer.hpp"

namespace nearkin::detail {

/// How each pair of rows is compared. A pair with a head row is scored once, in a panel that holds
/// whichever comes first; a pair of tail rows is scored from each side, by scattering. The plan
/// follows from the matrix and the kernel path alone, so each pair always gets the same bits.
struct Plan {
  /// The rows that have entries: the head, longest first, and then the tail.
  std::vector<Index> order{};
  std::size_t head = 0;
};

/// Estimates, in cycles, what the next rows would cost in a panel and what they would save.
class CostModel {
 public:
  CostModel(const Scorer& scorer, Simd simd, std::size_t rows)
      : matrix_{&scorer.rows()},
        shape_{scorer.panel_shape(simd)},
        columns_{&scorer.columns()},
        rows_{static_cast<double>(rows)},
        entries_{static_cast<double>(matrix_->entries())} {
    const auto bytes = static_cast<double>(shape_.column_bytes);
    const double registers =
        static_cast<double>(shape_.sum_bytes) / static_cast<double>(register_bytes(simd));
    entry_cost_ = std::max(1 + (shape_.is_dot ? 0.6 : 1) * registers,
                           bytes / bytes_per_cycle(bytes * matrix_->columns));
  }

  /// Moves these rows to the head, and returns the cycles that this saves.
  double gain(std::span<const Index> tile) {
    const double finish_cost = shape_.is_dot ? 1 : 8;
    const double scatter_cost = (shape_.is_dot ? 3 : 5) * (rows_ > most_cached_sums ? 1.6 : 1);
    double saved = -entries_ * entry_cost_ -
                   rows_ * (source_cost + static_cast<double>(shape_.width) * finish_cost);
    for (const Index row : tile) {
      const double work = meetings_of(row) * entries_ / static_cast<double>(matrix_->entries());
      const double reached = rows_ * -std::expm1(-work / rows_);
      saved += 2 * (work * scatter_cost + reached * (finish_cost + listing_cost));
      // The pools take in nearly every pair at first, and fewer as their floors rise.
      head_ += 1;
      saved -= pooling_cost * (reached * std::min(1.0, usual_room / head_) + usual_intake);
      entries_ -= static_cast<double>(matrix_->degree(row));
      rows_ -= 1;
    }
    return saved;
  }

  /// What having any head costs: a copy of the tail's columns.
  [[nodiscard]] double setup_cost() const { return entries_ * copy_cost; }

 private:
  // Measured on Zen 3. The total changes slowly around the best head, so they need not be exact.
  static constexpr double source_cost = 80;
  static constexpr double most_cached_sums = 128e3;
  static constexpr double listing_cost = 2;
  static constexpr double pooling_cost = 20;
  // For a keep of 100. The real one must not sway the plan.
  static constexpr double usual_room = 300;
  static constexpr double usual_intake = 400;
  static constexpr double copy_cost = 20;

  /// With all the rows, from a sample of its columns.
  [[nodiscard]] double meetings_of(Index row) const {
    constexpr std::size_t most_samples = 16;
    const std::span<const Index> columns = (*matrix_)[row].indices;
    const std::size_t samples = std::min(columns.size(), most_samples);
    std::size_t meetings = 0;
    for (std::size_t sample = 0; sample < samples; ++sample) {
      // Rows start at different places, so that a tile's samples cover all the columns.
      meetings +=
          columns_->degree(columns[(sample * columns.size() + row % columns.size()) / samples]);
    }
    return static_cast<double>(meetings * columns.size()) / static_cast<double>(samples);
  }

  /// From the second-level cache, the third, and memory.
  static double bytes_per_cycle(double panel_bytes) {
    if (panel_bytes < 1e6) return 24;
    return panel_bytes < 12e6 ? 10 : 5;
  }

  const SparseRows* matrix_;
  PanelShape shape_;
  const SparseRows* columns_;
  double rows_;
  double entries_;
  double entry_cost_ = 0;
  double head_ = 0;
};

/// The longest rows, as many as pay for their panels.
[[nodiscard]] inline std::vector<Index> choose_head(const Scorer& scorer, Simd simd) {
  const std::size_t width = scorer.panel_shape(simd).width;
  if (width == 0) return {};
  const SparseRows& rows = scorer.rows();
  // A row that is emptier than this never pays, and leaving it out saves sorting it.
  const std::size_t shortest = 2 + rows.columns / 2000;
  std::vector<RankKey> keys;
  std::size_t filled = 0;
  for (Index row = 0; row < rows.rows(); ++row) {
    if (rows.degree(row) > 0) ++filled;
    if (rows.degree(row) >= shortest) keys.push_back(RankKey{rows.degree(row)} << 32U | ~row);
  }
  std::sort(keys.begin(), keys.end(), std::greater{});
  std::vector<Index> head(keys.size());
  std::transform(keys.begin(), keys.end(), head.begin(), key_index);

  CostModel model{scorer, simd, filled};
  double saved = -model.setup_cost();
  double most_saved = 0;
  std::size_t best = 0;
  // The first tiles fill the pools, and may lose where later ones win.
  constexpr std::size_t patience = 512;
  for (std::size_t size = 0; size < std::min(head.size(), best + patience);) {
    const std::size_t count = std::min(width, head.size() - size);
    saved += model.gain({head.data() + size, count});
    size += count;
    if (saved > most_saved) best = size;
    most_saved = std::max(most_saved, saved);
  }
  head.resize(best);
  return head;
}

/// Adds these rows of one entry, by column and value. Twins are then side by side.
inline void append_singles(const Scorer& scorer, std::span<const Index> singles,
                           std::vector<Index>& order) {
  std::vector<std::uint8_t> is_waiting(scorer.rows().rows());
  for (const Index row : singles) is_waiting[row] = 1;
  Scratch<RankKey> room;
  for (const Index single : singles) {
    if (is_waiting[single] == 0) continue;
    const VectorView holders = scorer.columns()[scorer.rows()[single].indices.front()];
    RankKey* const keys = room.at_least(holders.size() + 1);
    std::size_t count = 0;
    for (std::size_t entry = 0; entry < holders.size(); ++entry) {
      keys[count] = rank_key(holders.values[entry], holders.indices[entry]);
      count += std::exchange(is_waiting[holders.indices[entry]], std::uint8_t{0});
    }
    std::sort(keys, keys + count, std::greater{});
    std::transform(keys, keys + count, std::back_inserter(order), key_index);
  }
}

/// `head` may be any rows that have entries, if the measure can use panels.
[[nodiscard]] inline Plan make_plan(const Scorer& scorer, std::vector<Index> head) {
  const SparseRows& rows = scorer.rows();
  Plan plan{std::move(head)};
  plan.head = plan.order.size();
  std::vector<std::uint8_t> is_head(rows.rows());
  for (const Index row : plan.order) is_head[row] = 1;
  plan.order.resize(std::size_t{rows.rows()} + 1);
  Buffer<Index> singles(plan.order.size());
  std::size_t ordered = plan.head;
  std::size_t single_count = 0;
  // Without a branch, which short rows would mispredict.
  for (Index row = 0; row < rows.rows(); ++row) {
    const std::size_t length = is_head[row] != 0 ? 0 : rows.degree(row);
    plan.order[ordered] = singles[single_count] = row;
    ordered += length > 1 ? 1 : 0;
    single_count += length == 1 ? 1 : 0;
  }
  plan.order.resize(ordered);
  append_singles(scorer, {singles.data(), single_count}, plan.order);
  return plan;
}

}  // namespace nearkin::detail
