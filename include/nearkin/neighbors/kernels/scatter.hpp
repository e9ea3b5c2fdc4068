#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "nearkin/core/workspace.hpp"
#include "nearkin/neighbors/kernels/running_sums.hpp"

namespace nearkin::detail {

/// Compares one sparse vector with every row, by adding each of its columns into one `Sums` for
/// each row. Costs the lengths of those columns. If `Reversed`, the rows are the sources.
template <class M, class Sums, bool Reversed>
class Scatter {
  using Scores = PairScores<M, Sums>;
  using Profile = ProfileOf<M>;

 public:
  Scatter(const Scores& scores, const PreparedColumns& columns, SearchScratch& scratch)
      : scores_{&scores}, columns_{&columns}, matrix_{&columns.matrix()}, scratch_{&scratch} {}

  void offer(const VectorView& vector, const Profile& own, TopK& top) const {
    std::size_t meetings = 0;
    for (const Index column : vector.indices) {
      meetings += matrix_->degree(column);
      columns_->prefetch<std::conditional_t<SingleSum<M, Sums>, Profile, void>>(column, 0, 1);
    }
    if (meetings == 0) return;
    // Past this, reading every row's sums costs less than keeping track of those that are reached.
    if (meetings * (SingleSum<M, Sums> ? 3 : 1) > matrix_->columns) {
      offer_every_row(vector, own, top);
    } else if constexpr (SingleSum<M, Sums>) {
      RunningSums<M, Sums>{*scores_, *columns_, meetings, *scratch_}.template offer<Reversed>(
          vector, own, top);
    } else {
      offer_reached(vector, meetings, own, top);
    }
  }

 private:
  /// All zeros, and to be left so.
  [[nodiscard]] Sums* cleared_sums() const {
    return reinterpret_cast<Sums*>(
        scratch_->sums.at_least(sizeof(Sums) * whole_blocks(matrix_->columns)));
  }

  /// Calls `visit(row, x, y)` for each meeting.
  template <class Visit>
  NEARKIN_KERNEL void for_each_meeting(const VectorView& vector, Visit visit) const {
    for (std::size_t entry = 0; entry < vector.size(); ++entry) {
      if (entry + 1 < vector.size()) columns_->prefetch(vector.indices[entry + 1], 1, 4);
      const float own = vector.values[entry];
      const VectorView column = (*matrix_)[vector.indices[entry]];
      const Index* const rows = column.indices.data();
      const float* const values = column.values.data();
      const std::size_t count = column.size();
      const auto meet = [&](std::size_t at) NEARKIN_KERNEL {
        visit(rows[at], Reversed ? values[at] : own, Reversed ? own : values[at]);
      };
      constexpr std::size_t step = SingleSum<M, Sums> ? 8 : 2;
      std::size_t at = 0;
      for (; at + step <= count; at += step) {
#pragma GCC unroll 8
        for (std::size_t lane = 0; lane < step; ++lane) meet(at + lane);
      }
      for (; at < count; ++at) meet(at);
    }
  }

  void offer_reached(const VectorView& vector, std::size_t meetings, const Profile& own,
                     TopK& top) const {
    const Scores& scores = *scores_;
    Sums* const sums = cleared_sums();
    Index* const reached = scratch_->reached.at_least(meetings + 1);
    Index* next = reached;
    for_each_meeting(vector, [&](Index row, float x, float y) NEARKIN_KERNEL {
      Sums updated = sums[row];
      *next = row;
      next += Scores::may_be_new(updated) ? 1 : 0;
      add_entry(scores.measure, updated, x, y);
      sums[row] = updated;
    });
    const auto count = static_cast<std::size_t>(next - reached);
    float* const found = scratch_->scores.at_least(count + score_block);
    const Profile* const profiles = scores.profiles.data();
    for (std::size_t at = 0; at < count; ++at) {
      const Index row = reached[at];
      found[at] = scores.template score<Reversed>(sums[row], own, profiles[row]);
      std::memset(static_cast<void*>(sums + row), 0, sizeof(Sums));
    }
    top.offer_best(found, count, top.wanted(), [=](Index at) { return Candidate{reached[at]}; });
  }

  void offer_every_row(const VectorView& vector, const Profile& own, TopK& top) const {
    const Scores& scores = *scores_;
    Sums* const sums = cleared_sums();
    for_each_meeting(vector, [&scores, sums](Index row, float x, float y) NEARKIN_KERNEL {
      Sums updated = sums[row];
      add_entry(scores.measure, updated, x, y);
      sums[row] = updated;
    });
    const std::size_t rows = matrix_->columns;
    float* const found = scratch_->scores.at_least(rows + score_block);
    // In pieces, so that the sums are cleared while they are in the first-level cache.
    constexpr std::size_t piece = 1024;
    for (std::size_t first = 0; first < rows; first += piece) {
      const std::size_t count = std::min(piece, rows - first);
      scores.template score_all<Reversed>(top.simd(), sums + first, own,
                                          scores.profiles.data() + first, count, found + first);
      std::memset(static_cast<void*>(sums + first), 0, count * sizeof(Sums));
    }
    top.offer_best(found, rows, top.wanted(), [](Index row) { return Candidate{row}; });
  }

  const Scores* scores_;
  const PreparedColumns* columns_;
  const SparseRows* matrix_;
  SearchScratch* scratch_;
};

}  // namespace nearkin::detail
