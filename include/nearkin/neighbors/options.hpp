#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "nearkin/core/error.hpp"
#include "nearkin/core/execution.hpp"
#include "nearkin/core/numbers.hpp"
#include "nearkin/neighbors/graph.hpp"

namespace nearkin {

/// Budgets that a search is held to before it starts. Past one, it throws `LimitExceeded`.
struct SearchLimits {
  /// In pairs of entries that meet: for items, the sum of each user's number of ratings, squared.
  /// By default 3e10, or 20,000 for each rating if that is more.
  std::optional<double> max_work{};
  /// For the kept neighbors.
  double max_bytes = 8e9;

  /// `max_work`, or its default for this many ratings.
  [[nodiscard]] double work_for(std::size_t ratings) const {
    const double work = max_work.value_or(std::max(3e10, 2e4 * static_cast<double>(ratings)));
    detail::require_at_least("max_work", work, 0);
    return work;
  }
};

/// Which pairs count as neighbors, and how much.
struct NeighborRules {
  /// The fewest entries that neighbors must share.
  std::int64_t min_overlap = 1;
  /// The least similarity, after shrinkage.
  std::optional<double> min_similarity{};
  /// H: a similarity over n shared entries is multiplied by (n − 1)/(n − 1 + H). 0 is none.
  double shrink = 0;
  /// Keeps negative similarities, after the positive ones.
  bool negative = false;
  Cut cut = Cut::source;

  bool operator==(const NeighborRules&) const = default;
};

struct SearchOptions {
  /// The most neighbors that a row keeps, or `all`.
  std::int64_t keep = 100;
  NeighborRules rules{};
  /// If set, only these rows get neighbors: the same ones, to the bit, as in a full search.
  std::optional<std::vector<Index>> rows{};
  SearchLimits limits{};
  Execution execution{};
};

namespace detail {

inline void check(const NeighborRules& rules) {
  require(rules.min_overlap >= 1, "min_overlap", rules.min_overlap, "1 or more");
  require_at_least("shrink", rules.shrink, 0);
  const double least = rules.min_similarity.value_or(0);
  require_finite("min_similarity", least);
  require(least >= 0 || rules.negative, "min_similarity", least,
          "0 or more, unless negative similarities are kept");
}

}  // namespace detail
}  // namespace nearkin
