#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "nearkin/neighbors/budget.hpp"
#include "nearkin/neighbors/head_search.hpp"
#include "nearkin/neighbors/measure_scorer.hpp"

namespace nearkin {
namespace detail {

/// Compares the tail rows with one another, adds what the pools hold, and sorts every row.
inline void finish_rows(const Scorer& scorer, const Plan& plan, const Pools* pools,
                        std::size_t keep, const Execution& execution, NeighborGraph& graph) {
  const PreparedColumns columns = scorer.prepare_columns({plan.order.data(), plan.head}, execution);
  const Simd simd = resolve(execution.simd);
  const Key lowest = lowest_key(scorer.rules());

  const std::size_t chunk = std::clamp<std::size_t>(plan.order.size() / 256, 64, 1024);
  const std::size_t tasks = (plan.order.size() + chunk - 1) / chunk;
  std::vector<SearchScratch> scratches(worker_count(execution, tasks));
  const auto finish_task = [&](std::size_t task, unsigned worker) {
    // One more, as a row is among its own candidates. That is what lets twins share a list.
    TopK top{simd, keep + 1, scratches[worker]};
    Index searched = unknown;
    const std::size_t last = std::min(plan.order.size(), (task + 1) * chunk);
    for (std::size_t rank = task * chunk; rank < last; ++rank) {
      const Index row = plan.order[rank];
      if (graph.sizes[row] == 0) continue;
      const bool is_tail = rank >= plan.head;
      prefetch(graph[row]);
      if (searched == unknown || !scorer.are_twins(searched, row)) {
        if (pools != nullptr) {
          top.start(pools->floor(row), pools->keys(row));
        } else {
          top.start(lowest);
        }
        if (is_tail) scorer.offer_neighbors(scorer.rows()[row], columns, top, scratches[worker]);
        top.sort();
        searched = is_tail ? row : unknown;
      }
      const std::span<Neighbor> room = graph.writable(row);
      graph.sizes[row] =
          static_cast<Index>(top.write(room.first(std::min(keep, room.size())), row));
    }
  };
  parallel_for(execution, "finding neighbors", tasks, static_cast<unsigned>(scratches.size()),
               finish_task);
}

[[nodiscard]] inline NeighborGraph search(const Scorer& scorer, const Plan& plan,
                                          const SearchOptions& options) {
  require(options.keep >= 1, "keep", options.keep, "1 or more");
  const Simd simd = resolve(options.execution.simd);
  check_work(scorer, plan, options);
  const std::size_t others = std::max<std::size_t>(plan.order.size(), 2) - 1;
  const std::size_t keep = at_most(options.keep, others);
  const std::size_t room = plan.head > 0 ? std::min(Pools::room_for(keep), others) : keep;
  NeighborGraph graph = NeighborGraph::with_sizes(scorer.axis(), scorer.rules().cut,
                                                  room_for_neighbors(scorer, room, options));
  std::optional<Pools> pools;
  if (plan.head > 0) {
    pools.emplace(graph, keep, lowest_key(scorer.rules()));
    HeadSearch{scorer, plan, graph, simd}.run(*pools, keep, options.execution);
  }
  finish_rows(scorer, plan, pools ? &*pools : nullptr, keep, options.execution, graph);
  return graph;
}

/// The scorer's own rules apply, not those in `options`.
[[nodiscard]] inline NeighborGraph search(const Scorer& scorer, const SearchOptions& options) {
  return search(scorer, make_plan(scorer, choose_head(scorer, resolve(options.execution.simd))),
                options);
}

}  // namespace detail

/// The exact `keep` nearest others of every vector. Vectors that share no entry are never
/// neighbors, and nothing is its own. The result is the same, to the bit, on any number of threads.
/// Time follows the sum of the squared lengths of the columns, at worst; memory follows the
/// ratings and the kept neighbors.
template <Measure M>
[[nodiscard]] NeighborGraph find_neighbors(const Vectors& vectors, const M& measure,
                                           const SearchOptions& options = {}) {
  return detail::search(*detail::make_scorer(measure, vectors, options.rules), options);
}

/// The same for the users, or the items, of a matrix.
template <Measure M>
[[nodiscard]] NeighborGraph find_neighbors(const Ratings& ratings, Axis axis, const M& measure,
                                           const SearchOptions& options = {}) {
  return find_neighbors(Vectors{ratings, axis, {}, options.execution}, measure, options);
}

}  // namespace nearkin
