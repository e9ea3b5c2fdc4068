#pragma once

#include <algorithm>
#include <array>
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
        scratch_{&scratch} {}

  void offer(const VectorView& vector, const typename Scores::Profile& own, TopK& top) const {
    std::size_t work = 0;
    for (const Index column : vector.indices) {
      work += columns_->degree(column);
      __builtin_prefetch((*columns_)[column].indices.data());
      __builtin_prefetch((*columns_)[column].values.data());
    }
    // Past this, reading every row's sums costs less than going back to those that were reached.
    if (work * (HasCount<Sums> ? 1 : 4) > columns_->columns) {
      add_columns<false>(vector, nullptr);
      offer_every_row(own, top);
    } else {
      auto* const reached = reinterpret_cast<Neighbor*>(
          scratch_->candidates.at_least(sizeof(Neighbor) * (work + key_padding)));
      offer_reached({reached, add_columns<true>(vector, reached)}, own, top);
    }
  }

 private:
  /// If `Lists`, it notes the rows that it reaches, and returns the end of that list. A dot product
  /// is so cheap to finish that listing a row each time beats finding out whether it is new; from
  /// its second time on, its sum has been cleared.
  template <bool Lists>
  Neighbor* add_columns(const VectorView& vector, Neighbor* next) const {
    Sums* const sums = sums_;
    for (std::size_t entry = 0; entry < vector.size(); ++entry) {
      if (entry + 1 < vector.size()) {
        const VectorView ahead = (*columns_)[vector.indices[entry + 1]];
        prefetch(ahead.indices);
        prefetch(ahead.values);
      }
      const float own = vector.values[entry];
      const VectorView column = (*columns_)[vector.indices[entry]];
      const Index* const rows = column.indices.data();
      const float* const values = column.values.data();
      const std::size_t count = column.size();
#pragma GCC unroll 4
      for (std::size_t at = 0; at < count; ++at) {
        const Index row = rows[at];
        Sums updated = sums[row];
        if constexpr (Lists) {
          next->index = row;
          next += Scores::may_be_new(updated) ? 1 : 0;
        }
        add_entry(scores_->measure, updated, Reversed ? values[at] : own,
                  Reversed ? own : values[at]);
        sums[row] = updated;
      }
    }
    return next;
  }

  [[nodiscard]] NEARKIN_KERNEL static float score(const Scores& scores, const Sums& sums,
                                                  const typename Scores::Profile& own,
                                                  const typename Scores::Profile& theirs) {
    return Reversed ? scores(sums, theirs, own) : scores(sums, own, theirs);
  }

  /// This and the next leave the sums cleared.
  void offer_reached(std::span<Neighbor> reached, const typename Scores::Profile& own,
                     TopK& top) const {
    const Scores& scores = *scores_;
    Sums* const sums = sums_;
    const auto* const profiles = scores.profiles.data();
    for (std::size_t first = 0; first < reached.size(); first += TopK::batch) {
      Neighbor* const batch = reached.data() + first;
      const std::size_t count = std::min(TopK::batch, reached.size() - first);
#pragma GCC unroll 2
      for (std::size_t at = 0; at < count; ++at) {
        const Index row = batch[at].index;
        batch[at].similarity = score(scores, sums[row], own, profiles[row]);
        std::memset(static_cast<void*>(sums + row), 0, sizeof(Sums));
      }
      top.offer(batch, count);
    }
  }

  void offer_every_row(const typename Scores::Profile& own, TopK& top) const {
    const Scores& scores = *scores_;
    const std::size_t rows = columns_->columns;
    alignas(64) std::array<float, TopK::batch> found;  // NOLINT(*-member-init): filled below
    for (std::size_t first = 0; first < rows; first += TopK::batch) {
      const std::size_t count = std::min(TopK::batch, rows - first);
      Sums* const sums = sums_ + first;
      const auto* const profiles = scores.profiles.data() + first;
      // At -O2, compilers vectorize a loop only if they know its length to be a whole multiple.
      const std::size_t whole = count / key_padding * key_padding;
      for (std::size_t at = 0; at < whole; ++at)
        found[at] = score(scores, sums[at], own, profiles[at]);
      for (std::size_t at = whole; whole < count && at < whole + key_padding; ++at) {
        found[at] = at < count ? score(scores, sums[at], own, profiles[at]) : 0;
      }
      std::memset(static_cast<void*>(sums), 0, count * sizeof(Sums));
      top.offer_run(static_cast<Index>(first), found.data(), count);
    }
  }

  const Scores* scores_;
  const SparseRows* columns_;
  Sums* sums_;
  SearchScratch* scratch_;
};

}  // namespace nearkin::detail
