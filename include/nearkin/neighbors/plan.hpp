#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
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
        degrees_(scorer.columns().rows()),
        rows_{static_cast<double>(rows)},
        entries_{static_cast<double>(matrix_->entries())} {
    for (Index column = 0; column < degrees_.size(); ++column) {
      degrees_[column] = static_cast<Index>(scorer.columns().degree(column));
    }
    const auto bytes = static_cast<double>(shape_.column_bytes);
    const double registers =
        static_cast<double>(shape_.sum_bytes) / static_cast<double>(register_bytes(simd));
    entry_cost_ = std::max(1 + registers, bytes / bytes_per_cycle(bytes * matrix_->columns));
  }

  /// Moves these rows to the head, and returns the cycles that this saves.
  double gain(std::span<const Index> tile) {
    const double finish_cost = shape_.is_dot ? 1 : 8;
    const double scatter_cost = shape_.is_dot ? 3 : 5;
    double saved = -entries_ * entry_cost_ -
                   rows_ * (source_cost + static_cast<double>(shape_.width) * finish_cost);
    for (const Index row : tile) {
      std::size_t meetings = 0;
      for (const Index column : (*matrix_)[row].indices) meetings += degrees_[column]--;
      const auto work = static_cast<double>(meetings);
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
  static constexpr double source_cost = 100;
  static constexpr double listing_cost = 2;
  static constexpr double pooling_cost = 30;
  // For a keep of 100. The real one must not sway the plan.
  static constexpr double usual_room = 300;
  static constexpr double usual_intake = 400;
  static constexpr double copy_cost = 20;

  /// From the second-level cache, the third, and memory.
  static double bytes_per_cycle(double panel_bytes) {
    if (panel_bytes < 1e6) return 24;
    return panel_bytes < 12e6 ? 10 : 5;
  }

  const SparseRows* matrix_;
  PanelShape shape_;
  std::vector<Index> degrees_;  // Of each column, in the rows that are left.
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

/// `head` may be any rows that have entries, if the measure can use panels.
[[nodiscard]] inline Plan make_plan(const Scorer& scorer, std::vector<Index> head) {
  const SparseRows& rows = scorer.rows();
  Plan plan{std::move(head)};
  plan.head = plan.order.size();
  std::vector<std::uint8_t> lengths(rows.rows());  // 2 stands for more, and 0 for a head row.
  for (Index row = 0; row < rows.rows(); ++row) {
    lengths[row] = static_cast<std::uint8_t>(std::min<std::size_t>(rows.degree(row), 2));
  }
  for (const Index row : plan.order) lengths[row] = 0;
  plan.order.reserve(rows.rows());
  for (Index row = 0; row < rows.rows(); ++row) {
    if (lengths[row] == 2) plan.order.push_back(row);
  }
  if (std::find(lengths.begin(), lengths.end(), 1) == lengths.end()) return plan;

  // Rows of one entry come by column and value. Twins are then side by side, and share one search.
  std::vector<RankKey> singles;
  for (Index column = 0; column < rows.columns; ++column) {
    const VectorView holders = scorer.columns()[column];
    for (std::size_t entry = 0; entry < holders.size(); ++entry) {
      const Index row = holders.indices[entry];
      if (lengths[row] == 1) singles.push_back(rank_key(holders.values[entry], row));
    }
    std::sort(singles.begin(), singles.end(), std::greater{});
    for (const RankKey key : singles) plan.order.push_back(key_index(key));
    singles.clear();
  }
  return plan;
}

}  // namespace nearkin::detail
