#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>

#include "nearkin/core/workspace.hpp"
#include "nearkin/neighbors/pair_scores.hpp"
#include "nearkin/neighbors/top_k.hpp"

namespace nearkin::detail {

/// Compares one sparse vector with every row, by adding each of its columns into one `Sums` for
/// each row. Costs the lengths of those columns. If `Reversed`, the rows are the sources.
template <class M, class Sums, bool Reversed>
class Scatter {
  using Scores = PairScores<M, Sums>;

 public:
  Scatter(const Scores& scores, const SparseRows& columns, SearchScratch& scratch)
      : scores_{&scores},
        columns_{&columns},
        sums_{reinterpret_cast<Sums*>(scratch.sums.at_least(sizeof(Sums) * columns.columns))},
        candidates_{reinterpret_cast<Neighbor*>(scratch.candidates.at_least(
            sizeof(Neighbor) * (columns.columns + TopK::batch + key_padding)))} {}

  void offer(const VectorView& vector, const typename Scores::Profile& own, TopK& top) const {
    std::size_t work = 0;
    for (const Index column : vector.indices) work += columns_->degree(column);
    // Past this, reading every row's sums costs less than listing the rows that are reached.
    if (work > columns_->columns) {
      add_columns<false>(vector);
      offer_every_row(own, top);
    } else {
      offer_listed(add_columns<true>(vector), own, top);
    }
  }

 private:
  /// If `Lists`, it notes each row that it reaches, with no branch, and returns their number. A dot
  /// product that comes back to 0 is noted twice; the second time, its sum has been cleared.
  template <bool Lists>
  std::size_t add_columns(const VectorView& vector) const {
    Sums* const sums = sums_;
    Neighbor* next = candidates_;
    for (std::size_t entry = 0; entry < vector.size(); ++entry) {
      const float own = vector.values[entry];
      const VectorView column = (*columns_)[vector.indices[entry]];
      const Index* const rows = column.indices.data();
      const float* const values = column.values.data();
      const std::size_t count = column.size();
#pragma GCC unroll 2
      for (std::size_t at = 0; at < count; ++at) {
        const Index row = rows[at];
        Sums updated = sums[row];
        if constexpr (Lists) {
          next->index = row;
          next += Scores::is_empty(updated) ? 1 : 0;
        }
        add_entry(scores_->measure, updated, Reversed ? values[at] : own,
                  Reversed ? own : values[at]);
        sums[row] = updated;
      }
    }
    return static_cast<std::size_t>(next - candidates_);
  }

  /// Clears the row's sums for the next vector.
  [[nodiscard]] NEARKIN_KERNEL static float take(const Scores& scores, Sums& sums,
                                                 const typename Scores::Profile& own,
                                                 const typename Scores::Profile& theirs) {
    const Sums found = sums;
    std::memset(static_cast<void*>(&sums), 0, sizeof sums);
    return Reversed ? scores(found, theirs, own) : scores(found, own, theirs);
  }

  void offer_listed(std::size_t count, const typename Scores::Profile& own, TopK& top) const {
    Sums* const sums = sums_;
    const auto* const profiles = scores_->profiles.data();
    for (std::size_t first = 0; first < count; first += TopK::batch) {
      const std::span<Neighbor> batch{candidates_ + first, std::min(TopK::batch, count - first)};
      for (Neighbor& candidate : batch) {
        const Index row = candidate.index;
        candidate.similarity = take(*scores_, sums[row], own, profiles[row]);
      }
      top.offer(batch.data(), batch.size());
    }
  }

  void offer_every_row(const typename Scores::Profile& own, TopK& top) const {
    Sums* const sums = sums_;
    Neighbor* const candidates = candidates_;
    const auto* const profiles = scores_->profiles.data();
    const std::size_t rows = columns_->columns;
    for (std::size_t first = 0; first < rows; first += TopK::batch) {
      const std::size_t count = std::min(TopK::batch, rows - first);
      for (std::size_t at = 0; at < count; ++at) {
        const std::size_t row = first + at;
        candidates[at] = {static_cast<Index>(row), take(*scores_, sums[row], own, profiles[row])};
      }
      top.offer(candidates, count);
    }
  }

  const Scores* scores_;
  const SparseRows* columns_;
  Sums* sums_;
  Neighbor* candidates_;
};

}  // namespace nearkin::detail
