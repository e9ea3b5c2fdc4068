#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "nearkin/models/tallies.hpp"
#include "nearkin/neighbors/graph.hpp"

// Ranking by Σ similarity × liking, for every model that holds a graph.
namespace nearkin::detail {

/// Item-item: each item of the history adds the first `k` of its row, times the user's liking.
inline void offer_item_sums(const Catalog& catalog, const NeighborGraph& graph, std::int64_t k,
                            const VectorView& history, ListBuilder& list, QueryScratch& scratch) {
  std::size_t additions = 0;
  for (const Index item : history.indices) {
    additions += graph.nearest(item, k).size();
    if (additions >= graph.rows()) break;  // No more would change how they are added up.
    __builtin_prefetch(graph[item].data());
  }
  Tallies tallies{graph.rows(), additions, scratch};
  for (std::size_t entry = 0; entry < history.size(); ++entry) {
    const float liking = catalog.liking(history.values[entry]);
    if (liking <= 0) continue;
    const Index next = history.indices[std::min(entry + 1, history.size() - 1)];
    tallies.add(graph.nearest(history.indices[entry], k), liking, graph[next]);
  }
  tallies.offer(list);
}

/// User-user: each neighbor adds their likings, times their similarity.
inline void offer_user_sums(const Catalog& catalog, std::span<const Neighbor> neighbors,
                            ListBuilder& list, QueryScratch& scratch) {
  const SparseRows& histories = catalog.ratings.by_user();
  std::size_t additions = 0;
  for (const Neighbor& neighbor : neighbors) additions += histories.degree(neighbor.index);
  Tallies tallies{histories.columns, additions, scratch};
  const Liking liking = catalog.likings();
  for (std::size_t rank = 0; rank < neighbors.size(); ++rank) {
    const float similarity = neighbors[rank].similarity;
    const VectorView theirs = histories[neighbors[rank].index];
    const VectorView next = histories[neighbors[std::min(rank + 1, neighbors.size() - 1)].index];
    tallies.add(
        theirs.size(),
        [=](std::size_t at) {
          return Neighbor{theirs.indices[at], similarity * liking(theirs.values[at])};
        },
        [=](std::size_t at) NEARKIN_KERNEL {
          prefetch(next.indices, at);
          prefetch(next.values, at);
        });
  }
  tallies.offer(list);
}

/// Puts the largest parts first.
inline void order_parts(Explanation& explanation) {
  std::vector<RankKey> keys;
  keys.reserve(explanation.parts.size());
  for (const Contribution& part : explanation.parts) {
    keys.push_back(rank_key(std::abs(part.amount), static_cast<Index>(keys.size())));
  }
  std::sort(keys.begin(), keys.end(), std::greater{});
  std::vector<Contribution> ordered(keys.size());
  std::transform(keys.begin(), keys.end(), ordered.begin(),
                 [&](RankKey key) { return explanation.parts[key_index(key)]; });
  explanation.parts = std::move(ordered);
}

inline void add_part(Explanation& explanation, const Catalog& catalog, Neighbor from,
                     float rating) {
  const float amount = capped(from.similarity * catalog.liking(rating));
  explanation.value = capped(explanation.value + amount);
  explanation.parts.push_back({from.index, from.similarity, rating, amount});
}

/// The terms that `offer_item_sums` adds for one item.
[[nodiscard]] inline Explanation explain_item_sum(const Catalog& catalog,
                                                  const NeighborGraph& graph, std::int64_t k,
                                                  const VectorView& history, Index item) {
  Explanation explanation;
  for (std::size_t entry = 0; entry < history.size(); ++entry) {
    if (catalog.liking(history.values[entry]) <= 0) continue;
    for (const Neighbor& neighbor : graph.nearest(history.indices[entry], k)) {
      if (neighbor.index != item) continue;
      add_part(explanation, catalog, {history.indices[entry], neighbor.similarity},
               history.values[entry]);
    }
  }
  order_parts(explanation);
  return explanation;
}

/// The terms that `offer_user_sums` adds for one item.
[[nodiscard]] inline Explanation explain_user_sum(const Catalog& catalog,
                                                  std::span<const Neighbor> neighbors, Index item) {
  Explanation explanation;
  for (const Neighbor& neighbor : neighbors) {
    const VectorView theirs = catalog.ratings.by_user()[neighbor.index];
    const auto found = std::lower_bound(theirs.indices.begin(), theirs.indices.end(), item);
    if (found == theirs.indices.end() || *found != item) continue;
    add_part(explanation, catalog, neighbor,
             theirs.values[static_cast<std::size_t>(found - theirs.indices.begin())]);
  }
  order_parts(explanation);
  return explanation;
}

/// The first of a row's `nearest` that the filters admit. `unknown` has none.
[[nodiscard]] inline std::vector<Similar> list_similar(const SparseRows& vectors, Index row,
                                                       std::span<const Neighbor> nearest,
                                                       const ListOptions& options,
                                                       QueryScratch& scratch) {
  const ListFilter filter{options, {}, vectors.rows(), scratch};
  std::vector<Similar> found;
  if (row == unknown) return found;
  found.reserve(at_most(options.n, nearest.size()));
  Index* const shared = scratch.places.at_least(vectors.columns);
  for (const Index column : vectors[row].indices) shared[column] = 1;
  for (const Neighbor& neighbor : nearest) {
    if (std::cmp_greater_equal(found.size(), options.n)) break;
    if (!filter.admits(neighbor.index)) continue;
    Index count = 0;
#pragma GCC unroll 4
    for (const Index column : vectors[neighbor.index].indices) count += shared[column];
    found.push_back({neighbor.index, neighbor.similarity, count});
  }
  for (const Index column : vectors[row].indices) shared[column] = 0;
  return found;
}

[[nodiscard]] inline std::vector<Similar> list_similar(const Catalog& catalog,
                                                       const NeighborGraph& graph,
                                                       std::int64_t index,
                                                       const ListOptions& options,
                                                       QueryScratch& scratch) {
  const Index row = checked_or_unknown(index, graph.rows(), noun(graph.axis));
  return list_similar(catalog.ratings.by(graph.axis), row,
                      row == unknown ? std::span<const Neighbor>{} : graph[row], options, scratch);
}

}  // namespace nearkin::detail
