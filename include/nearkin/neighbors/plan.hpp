#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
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
      entries_ -= static_cast<double>(matrix_->degree(row));
      rows_ -= 1;
    }
    return saved;
  }

  /// What having any head costs: the pools, and a copy of the tail's columns.
  [[nodiscard]] double setup_cost() const { return rows_ * pool_cost + entries_ * copy_cost; }

 private:
  // Measured on Zen 3. The total changes slowly around the best head, so they need not be exact.
  static constexpr double source_cost = 100;
  static constexpr double listing_cost = 2;
  static constexpr double pool_cost = 1500;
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
};

/// The longest rows, as many as pay for their panels.
[[nodiscard]] inline std::vector<Index> choose_head(const Scorer& scorer, Simd simd) {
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
  const std::size_t width = scorer.panel_shape(simd).width;
  double saved = -model.setup_cost();
  std::size_t size = 0;
  while (size < head.size()) {
    const std::size_t count = std::min(width, head.size() - size);
    const double gain = model.gain({head.data() + size, count});
    if (gain <= 0) break;
    saved += gain;
    size += count;
  }
  head.resize(saved > 0 ? size : 0);
  return head;
}

[[nodiscard]] inline Plan make_plan(const Scorer& scorer, Simd simd) {
  const SparseRows& rows = scorer.rows();
  Plan plan;
  if (scorer.panel_shape(simd).width > 0) plan.order = choose_head(scorer, simd);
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
