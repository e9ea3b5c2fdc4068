#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "nearkin/io/archive.hpp"
#include "nearkin/neighbors/graph.hpp"

namespace nearkin::detail {

/// Writes the rows' sizes and their entries, without the unused room between them.
inline void write_neighbors(ArchiveWriter& out, const NeighborGraph& graph) {
  out.write(graph.sizes);
  out.write(std::uint64_t{graph.neighbors()});
  for (Index row = 0; row < graph.rows(); ++row) {
    const void* const entries = graph[row].data();
    out.write_bytes({static_cast<const char*>(entries), graph[row].size_bytes()});
  }
}

/// The entries are still to be checked, by `check_graph`.
[[nodiscard]] inline NeighborGraph read_neighbors(ArchiveReader& in, Axis axis, Cut cut) {
  NeighborGraph graph{axis, cut, {}, in.read<std::vector<Index>>(), in.read<Buffer<Neighbor>>()};
  if (graph.neighbors() != graph.entries.size()) in.refuse("a graph's sizes do not add up");
  graph.starts.resize(graph.sizes.size());
  std::exclusive_scan(graph.sizes.begin(), graph.sizes.end(), graph.starts.begin(), std::size_t{0});
  return graph;
}

}  // namespace nearkin::detail
