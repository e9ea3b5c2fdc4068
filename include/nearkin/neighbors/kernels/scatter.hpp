#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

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

  /// Adds each meeting to its row's sums. If `Lists`, it notes the rows that it reaches from `next`
  /// on, and returns the end of that list.
  template <bool Lists>
  Index* add_columns([[maybe_unused]] Simd simd, const VectorView& vector, Sums* sums,
                     Index* next) const {
    if constexpr (FinishesInLanes<M, Sums>) {
      // On the panels' path, so that a product rounds as it does there.
      return dispatch(
          simd, [&]<class Isa>(Isa) NEARKIN_KERNEL { return add_each<Lists>(vector, sums, next); });
    } else {
      return add_each<Lists>(vector, sums, next);
    }
  }

  NEARKIN_KERNEL void add(Sums& sums, float x, float y) const {
    if constexpr (std::same_as<Sums, CountedDot> && UsesPanels<M, Sums>) {
      // Left to itself, g++ pairs the two additions, and then does not fuse the product into them.
      using Two = Vector<float, sizeof(Sums)>;
      const Two terms = Two{1, x} * Two{1, y};
      const Two both = Two{sums.count, sums.dot} + terms;
      sums = {both[0], both[1]};
    } else {
      add_entry(scores_->measure, sums, x, y);
    }
  }

  template <bool Lists>
  NEARKIN_KERNEL Index* add_each(const VectorView& vector, Sums* sums, Index* next) const {
    for (std::size_t entry = 0; entry < vector.size(); ++entry) {
      if (entry + 1 < vector.size()) columns_->prefetch(vector.indices[entry + 1], 1, 4);
      const float own = vector.values[entry];
      const VectorView column = (*matrix_)[vector.indices[entry]];
      const Index* const rows = column.indices.data();
      const float* const values = column.values.data();
      const std::size_t count = column.size();
      const auto meet = [&](std::size_t at) NEARKIN_KERNEL {
        const Index row = rows[at];
        Sums updated = sums[row];
        if constexpr (Lists) {
          *next = row;
          next += Scores::may_be_new(updated) ? 1 : 0;
        }
        add(updated, Reversed ? values[at] : own, Reversed ? own : values[at]);
        sums[row] = updated;
      };
      constexpr std::size_t step = SingleSum<M, Sums> ? 8 : 2;
      std::size_t at = 0;
      for (; at + step <= count; at += step) {
#pragma GCC unroll 8
        for (std::size_t lane = 0; lane < step; ++lane) meet(at + lane);
      }
      for (; at < count; ++at) meet(at);
    }
    return next;
  }

  void offer_reached(const VectorView& vector, std::size_t meetings, const Profile& own,
                     TopK& top) const {
    Sums* const sums = cleared_sums();
    Index* const reached = scratch_->reached.at_least(meetings + 1);
    const Index* const next = add_columns<true>(top.simd(), vector, sums, reached);
    offer_rows(
        sums, static_cast<std::size_t>(next - reached),
        [reached](std::size_t at) { return reached[at]; }, own, top);
  }

  /// Scores the rows that `row_at` gives, and clears their sums.
  template <class RowAt>
  void offer_rows(Sums* sums, std::size_t count, RowAt row_at, const Profile& own,
                  TopK& top) const {
    const Scores& scores = *scores_;
    const Profile* const profiles = scores.profiles.data();
    Index* const rows = scratch_->reached.at_least(count + 1);  // `row_at` may read ahead in it.
    float* const found = scratch_->scores.at_least(count + score_block);
    std::size_t scored = 0;
    if constexpr (FinishesInLanes<M, Sums>) {
      alignas(64) PanelSums<Sums> fields{};
      std::array<Profile, widest_panel> theirs{};
      for (std::size_t at = 0; at < count;) {
        std::size_t lane = 0;
        for (; lane < widest_panel && at < count; ++at) {
          const Index row = rows[scored + lane] = row_at(at);
          const Sums taken = std::exchange(sums[row], Sums{});
          for_each_field<field_count<Sums>>(taken, [&](std::size_t field, auto sum) NEARKIN_KERNEL {
            fields[field * widest_panel + lane] = sum;
          });
          theirs[lane] = profiles[row];
          lane += static_cast<std::size_t>(scores.may_count(taken));
        }
        scores.template score_lanes<Reversed>(top.simd(), fields.data(), own, theirs.data(),
                                              lane > 32 ? 64 : 32, found + scored);
        scored += lane;
      }
    } else {
      for (std::size_t at = 0; at < count; ++at) {
        constexpr std::size_t ahead = 16;
        if (at + ahead < count) __builtin_prefetch(profiles + row_at(at + ahead));
        const Index row = rows[scored] = row_at(at);
        if (scores.may_count(sums[row]))
          found[scored++] = scores.template score<Reversed>(sums[row], own, profiles[row]);
        std::memset(static_cast<void*>(sums + row), 0, sizeof(Sums));
      }
    }
    top.offer_best(found, scored, top.wanted(), [rows](Index at) { return Candidate{rows[at]}; });
  }

  void offer_every_row(const VectorView& vector, const Profile& own, TopK& top) const {
    Sums* const sums = cleared_sums();
    add_columns<false>(top.simd(), vector, sums, nullptr);
    const std::size_t rows = matrix_->columns;
    if constexpr (SingleSum<M, Sums>) {
      float* const found = scratch_->scores.at_least(rows + score_block);
      // In pieces, so that the sums are cleared while they are in the first-level cache.
      constexpr std::size_t piece = 1024;
      for (std::size_t first = 0; first < rows; first += piece) {
        const std::size_t count = whole_blocks(std::min(piece, rows - first));
        scores_->template score_lanes<Reversed>(
            top.simd(), reinterpret_cast<const float*>(sums + first), own,
            scores_->profiles.data() + first, count, found + first);
        std::memset(static_cast<void*>(sums + first), 0, count * sizeof(Sums));
      }
      top.offer_best(found, rows, top.wanted(), [](Index row) { return Candidate{row}; });
    } else {
      offer_rows(sums, rows, [](std::size_t row) { return static_cast<Index>(row); }, own, top);
    }
  }

  const Scores* scores_;
  const PreparedColumns* columns_;
  const SparseRows* matrix_;
  SearchScratch* scratch_;
};

}  // namespace nearkin::detail
