#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "nearkin/core/error.hpp"
#include "nearkin/neighbors/plan.hpp"

namespace nearkin {

/// The `LimitExceeded` for a search that is past a budget. It says who is the largest cause.
struct TooMuchWork : LimitExceeded {
  TooMuchWork(const std::string& message, Axis hub_axis, Index hub_index)
      : LimitExceeded{message}, axis{hub_axis}, hub{hub_index} {}

  /// The user, or the item, with the most entries. The message has it as "user 7" or "item 7".
  Axis axis;
  Index hub;
};

namespace detail {

/// The pairs of entries that meet in a search of every row, where twins share theirs.
[[nodiscard]] inline double search_work(const Scorer& scorer, const Plan& plan, double enough) {
  const SparseRows& columns = scorer.columns();
  double work = 0;
  for (Index column = 0; column < columns.rows(); ++column) {
    work += static_cast<double>(columns.degree(column) * columns.degree(column));
  }
  for (std::size_t at = plan.head + 1; at < plan.order.size() && work > enough; ++at) {
    if (!scorer.are_twins(plan.order[at - 1], plan.order[at])) continue;
    for (const Index column : scorer.rows()[plan.order[at]].indices) {
      work -= static_cast<double>(columns.degree(column));
    }
  }
  return work;
}

[[nodiscard]] inline TooMuchWork blame_hub(const Scorer& scorer, std::string_view cause,
                                           std::string_view way_out) {
  const SparseRows& columns = scorer.columns();
  Index hub = 0;
  for (Index column = 1; column < columns.rows(); ++column) {
    if (columns.degree(column) > columns.degree(hub)) hub = column;
  }
  const Axis axis = other(scorer.axis());
  return {concat(cause, ". The largest hub is ", noun(axis), " ", hub, ", with ",
                 columns.degree(hub), " entries. ", way_out),
          axis, hub};
}

inline void check_work(const Scorer& scorer, const Plan& plan, const SearchOptions& options) {
  const SparseRows& columns = scorer.columns();
  const double limit = options.limits.work_for(columns.entries());
  const double share =
      options.rows ? static_cast<double>(options.rows->size()) / std::max(1U, columns.columns) : 1;
  if (share <= 0) return;
  const double work = share * search_work(scorer, plan, limit / share);
  if (work <= limit) return;
  throw blame_hub(scorer,
                  concat("comparing the ", noun(scorer.axis()), "s would take ", std::round(work),
                         " steps, and the limit is ", limit),
                  concat("Leave hubs out with max_degree, compare the ", noun(other(scorer.axis())),
                         "s instead, or raise max_work"));
}

/// For each row that is searched, `most`, or the number of other rows that it meets if that is
/// surely fewer. Throws if they pass the memory budget.
[[nodiscard]] inline std::vector<Index> room_for_neighbors(const Scorer& scorer, std::size_t most,
                                                           const SearchOptions& options) {
  const SparseRows& rows = scorer.rows();
  const SparseRows& columns = scorer.columns();
  std::vector<Index> room(rows.rows());
  const auto measure = [&](Index row) {
    std::size_t met = 0;
    for (const Index column : rows[row].indices) {
      met += columns.degree(column) - 1;
      if (met >= most) break;
    }
    room[row] = static_cast<Index>(std::min(met, most));
  };
  if (options.rows) {
    for (const Index row : *options.rows) measure(checked_index(row, rows.rows(), "a row"));
  } else {
    for (Index row = 0; row < rows.rows(); ++row) measure(row);
  }
  const double bytes = std::accumulate(room.begin(), room.end(), 0.0) * sizeof(Neighbor);
  require_at_least("max_bytes", options.limits.max_bytes, 0);
  if (bytes > options.limits.max_bytes) {
    throw blame_hub(
        scorer,
        concat("the neighbors of ", rows.rows(), " ", noun(scorer.axis()), "s would take ", bytes,
               " bytes, and the limit is ", options.limits.max_bytes),
        "Lower keep, or raise max_bytes");
  }
  return room;
}

}  // namespace detail
}  // namespace nearkin
