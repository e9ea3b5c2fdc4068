#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "nearkin/core/buffer.hpp"
#include "nearkin/core/error.hpp"
#include "nearkin/core/index.hpp"
#include "nearkin/core/numbers.hpp"
#include "nearkin/core/rank_key.hpp"

namespace nearkin {

struct Neighbor {
  Index index;
  float similarity;

  bool operator==(const Neighbor&) const = default;
};

/// Which end of a pair keeps a list. With a symmetric measure the lists are the same, but they
/// rank differently: see docs/recommending.md.
enum class Cut : std::uint8_t {
  source,  ///< Row r holds the targets t with the highest similarity from r to t.
  target,  ///< Row r holds the sources s with the highest similarity from s to r.
};

/// For each user, or each item, its nearest others: the most similar first, and then the lower
/// index. It takes 8 bytes a neighbor and 12 a row.
struct NeighborGraph {
  Axis axis = Axis::items;
  Cut cut = Cut::source;
  /// Row r has `sizes[r]` entries from `starts[r]` on. There may be unused room between rows.
  std::vector<std::size_t> starts{};
  std::vector<Index> sizes{};
  detail::Buffer<Neighbor> entries{};

  /// Rows of these sizes, side by side, with their entries still to be written.
  [[nodiscard]] static NeighborGraph with_sizes(Axis axis, Cut cut, std::vector<Index> sizes) {
    NeighborGraph graph{axis, cut, std::vector<std::size_t>(sizes.size()), std::move(sizes)};
    std::exclusive_scan(graph.sizes.begin(), graph.sizes.end(), graph.starts.begin(),
                        std::size_t{0});
    graph.entries.resize(graph.neighbors());
    return graph;
  }

  [[nodiscard]] Index rows() const { return static_cast<Index>(sizes.size()); }
  /// The number of neighbors in all rows.
  [[nodiscard]] std::size_t neighbors() const {
    return std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
  }

  [[nodiscard]] std::span<const Neighbor> operator[](Index row) const {
    return {entries.data() + starts[row], sizes[row]};
  }
  /// The `k` nearest, or all that the row has.
  [[nodiscard]] std::span<const Neighbor> nearest(Index row, std::int64_t k) const {
    return (*this)[row].first(detail::at_most(k, sizes[row]));
  }
  [[nodiscard]] std::span<Neighbor> writable(Index row) {
    return {entries.data() + starts[row], sizes[row]};
  }

  /// The same neighbors, wherever they lie in memory.
  bool operator==(const NeighborGraph& other) const {
    if (axis != other.axis || cut != other.cut || sizes != other.sizes) return false;
    for (Index row = 0; row < rows(); ++row) {
      if (!std::equal((*this)[row].begin(), (*this)[row].end(), other[row].begin())) return false;
    }
    return true;
  }
};

namespace detail {

/// Row r lists, by rising index, the rows that have r among their `k` nearest.
[[nodiscard]] inline NeighborGraph transpose(const NeighborGraph& graph, std::int64_t k) {
  std::vector<Index> sizes(graph.rows());
  for (Index row = 0; row < graph.rows(); ++row) {
    for (const Neighbor& neighbor : graph.nearest(row, k)) ++sizes[neighbor.index];
  }
  NeighborGraph result = NeighborGraph::with_sizes(graph.axis, graph.cut, std::move(sizes));
  std::vector<std::size_t> next = result.starts;
  for (Index row = 0; row < graph.rows(); ++row) {
    for (const Neighbor& neighbor : graph.nearest(row, k)) {
      result.entries[next[neighbor.index]++] = {row, neighbor.similarity};
    }
  }
  return result;
}

/// With no branch for each entry, as this is much of the time to load a model.
[[nodiscard]] inline bool is_sound_row(std::span<const Neighbor> neighbors, Index row, Index rows) {
  if (neighbors.empty()) return true;
  std::size_t faults = 0;
  Index highest = 0;
  RankKey last = ~RankKey{0};
#pragma GCC unroll 4
  for (const Neighbor& neighbor : neighbors) {
    const RankKey key = rank_key(neighbor.similarity, neighbor.index);
    faults +=
        static_cast<std::size_t>(key >= last) + static_cast<std::size_t>(neighbor.index == row);
    highest = std::max(highest, neighbor.index);
    last = key;
  }
  // What is not finite sorts to either end.
  return faults == 0 && highest < rows && is_finite(neighbors.front().similarity) &&
         is_finite(neighbors.back().similarity);
}

/// Throws `DataError` unless a graph from elsewhere has `rows` rows, each in order and in range.
inline void check_graph(const NeighborGraph& graph, Index rows) {
  if (graph.rows() != rows || graph.starts.size() != rows) {
    throw DataError{concat("the graph has ", graph.rows(), " rows; expected ", rows)};
  }
  for (Index row = 0; row < rows; ++row) {
    const bool is_held = graph.starts[row] <= graph.entries.size() &&
                         graph.sizes[row] <= graph.entries.size() - graph.starts[row];
    if (!is_held || !is_sound_row(graph[row], row, rows)) {
      throw DataError{concat("row ", row, " of the graph is out of order or out of range")};
    }
  }
}

}  // namespace detail
}  // namespace nearkin
