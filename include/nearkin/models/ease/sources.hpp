#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "nearkin/models/ease/options.hpp"
#include "nearkin/models/ease/regressions.hpp"
#include "nearkin/neighbors/search.hpp"

namespace nearkin::detail {

/// The cosine of two sets. Values play no part.
struct SetCosine {
  using Sums = Overlap;
  static constexpr bool symmetric = true;

  [[nodiscard]] float profile(const VectorView& vector) const {
    return 1 / std::sqrt(static_cast<float>(std::max<std::size_t>(vector.size(), 1)));
  }
  [[nodiscard]] float finish(Overlap shared, float source, float target) const {
    return shared.count * (source * target);
  }
};

inline void check_regressions(double work, double bytes, std::size_t entries,
                              const SearchLimits& limits) {
  const double most_work = limits.work_for(entries);
  require_at_least("max_bytes", limits.max_bytes, 0);
  const auto refuse = [](double amount, std::string_view unit, double most, std::string_view name) {
    throw LimitExceeded{concat("learning the weights would take ", std::round(amount), " ", unit,
                               ", and the limit is ", most, ". Lower keep, or raise ", name)};
  };
  if (work > most_work) refuse(work, "steps", most_work, "max_work");
  if (bytes > limits.max_bytes) refuse(bytes, "bytes", limits.max_bytes, "max_bytes");
}

/// Each item's row lists every other one of `items`: even two that share no user weigh on each
/// other, through a third.
[[nodiscard]] inline NeighborGraph every_other(std::span<const Index> items, Index rows) {
  std::vector<Index> sizes(rows);
  for (const Index item : items) sizes[item] = static_cast<Index>(items.size() - 1);
  NeighborGraph graph = NeighborGraph::with_sizes(Axis::items, Cut::target, std::move(sizes));
  for (const Index item : items) {
    Neighbor* next = graph.writable(item).data();
    for (const Index other : items) {
      if (other != item) *next++ = {other, 0};
    }
  }
  return graph;
}

/// The items that each item is regressed on. Throws `LimitExceeded` if that would cost too much.
template <Measure M>
[[nodiscard]] NeighborGraph choose_sources(const Ratings& ratings, const M& measure,
                                           const EaseOptions& options) {
  const auto check = [&](double work, double weights, std::size_t most) {
    const double bytes = 2 * weights * sizeof(Neighbor) + RidgeSystem::bytes_for(most);
    check_regressions(work, bytes, ratings.size(), options.limits);
  };
  std::vector<Index> items;
  for (Index item = 0; item < ratings.items(); ++item) {
    if (ratings.by_item().degree(item) > 0) items.push_back(item);
  }
  const std::size_t most = at_most(options.keep, items.size());
  const bool keeps_all = most + 1 >= items.size();
  const auto count = static_cast<double>(items.size());
  if (keeps_all) check(count * solver_work(count - 1), count * (count - 1), most);
  NeighborGraph sources =
      keeps_all ? every_other(items, ratings.items())
                : find_neighbors(ratings, Axis::items, measure,
                                 {.keep = options.keep,
                                  .rules = {.shrink = options.shrink, .cut = Cut::target},
                                  .limits = options.limits,
                                  .execution = options.execution});
  check(regression_work(ratings.by_item(), sources), static_cast<double>(sources.neighbors()),
        most);
  return sources;
}

}  // namespace nearkin::detail
