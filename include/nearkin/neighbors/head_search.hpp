#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "nearkin/core/execution.hpp"
#include "nearkin/neighbors/block_delivery.hpp"
#include "nearkin/neighbors/plan.hpp"
#include "nearkin/neighbors/pools.hpp"

namespace nearkin::detail {

/// Scores every pair that has a head row, once, and adds it to the pools of both rows.
class HeadSearch {
 public:
  /// Pairs of rows that have no room in the graph are left out.
  HeadSearch(const Scorer& scorer, const Plan& plan, const NeighborGraph& graph, Simd simd)
      : scorer_{&scorer},
        simd_{simd},
        width_{scorer.panel_shape(simd).width},
        ranks_(graph.rows()),
        everyone_{plan.order} {
    for (std::size_t rank = 0; rank < plan.order.size(); ++rank) {
      const Index row = plan.order[rank];
      ranks_[row] = static_cast<Index>(rank);
      const bool is_wanted = graph.sizes[row] > 0;
      if (is_wanted) wanted_.push_back(row);
      if (rank < plan.head) (is_wanted ? wanted_head_ : other_head_).push_back(row);
    }
    add_tiles(wanted_head_, everyone_);
    add_tiles(other_head_, wanted_);
  }

  void run(Pools& pools, std::size_t keep, const Execution& execution) const {
    constexpr std::size_t entries_worth_a_thread = 100'000;
    const std::size_t most_tasks =
        tiles_.size() * scorer_->rows().entries() / entries_worth_a_thread;
    const unsigned workers = worker_count(execution, most_tasks);
    const std::size_t parts = parts_for(workers);
    const std::optional<Stars> stars = scorer_->stars();
    const Buffer<std::int16_t> units =
        stars ? in_units(scorer_->prepared_entries(), *stars, execution) : Buffer<std::int16_t>{};
    std::vector<std::unique_ptr<Panel>> panels(workers);
    std::vector<SearchScratch> scratch(workers);
    std::vector<std::atomic<std::size_t>> next_tiles(parts);
    parallel_for(execution, "comparing long rows", tiles_.size() * parts, workers,
                 [&](std::size_t /*task*/, unsigned worker) {
                   // A worker keeps to its own part while that has tiles left.
                   std::size_t part = worker % parts;
                   std::size_t tile = 0;
                   while ((tile = next_tiles[part]++) >= tiles_.size()) part = (part + 1) % parts;
                   if (!panels[worker]) panels[worker] = scorer_->make_panel(simd_, units);
                   TopK top{simd_, keep, scratch[worker]};
                   search(tiles_[tile], part, parts, *panels[worker], pools, top);
                 });
  }

 private:
  /// The rows of one panel, and the rows to compare them with; both in the plan's order.
  struct Tile {
    std::span<const Index> rows;
    std::span<const Index> sources;
  };

  void add_tiles(std::span<const Index> rows, std::span<const Index> sources) {
    for (std::size_t first = 0; first < rows.size(); first += width_) {
      while (!sources.empty() && ranks_[sources.front()] <= ranks_[rows[first]]) {
        sources = sources.subspan(1);
      }
      tiles_.push_back({rows.subspan(first, std::min(width_, rows.size() - first)), sources});
    }
  }

  /// The sources are dealt into parts, and each part loads every panel. That pays if there are too
  /// few tiles to go round, or if each worker can then keep its sources' pools in its own cache.
  [[nodiscard]] std::size_t parts_for(unsigned workers) const {
    constexpr std::size_t most_cached_rows = 16'384;
    constexpr unsigned most_repeated_loads = 4;
    const std::size_t enough =
        1 + std::size_t{8} * (workers - 1) / std::max<std::size_t>(tiles_.size(), 1);
    const bool stays_cached =
        everyone_.size() <= most_cached_rows && workers <= most_repeated_loads;
    return stays_cached ? (enough + workers - 1) / workers * workers : enough;
  }

  /// A source meets only the lanes that come before it, of which there is one at least.
  [[nodiscard]] PairMasks pairs_of(std::span<const Index> sources,
                                   std::span<const Index> lanes) const {
    PairMasks pairs{};
    std::size_t earlier = ranks_[lanes.back()] < ranks_[sources.front()] ? lanes.size() : 0;
    for (std::size_t at = 0; at < sources.size(); ++at) {
      while (earlier < lanes.size() && ranks_[lanes[earlier]] < ranks_[sources[at]]) ++earlier;
      pairs[at] = ~std::uint64_t{0} >> (widest_panel - earlier);
    }
    return pairs;
  }

  void search(const Tile& tile, std::size_t part, std::size_t parts, Panel& panel, Pools& pools,
              TopK& top) const {
    // Blocks are counted from the last source, so that each is in the same part for every tile.
    const std::size_t blocks = (tile.sources.size() + widest_panel - 1) / widest_panel;
    if (part < blocks) panel.load(tile.rows);
    for (std::size_t block = blocks; block-- > 0;) {
      if (block % parts != part) continue;
      const auto up_to_end = tile.sources.first(tile.sources.size() - block * widest_panel);
      const auto sources = up_to_end.last(std::min(widest_panel, up_to_end.size()));
      for (const Index source : sources) pools.prefetch_state(source);
      BlockDelivery{sources, tile.rows, panel.score(sources)}.deliver(pairs_of(sources, tile.rows),
                                                                      pools, top);
    }
  }

  const Scorer* scorer_;
  Simd simd_;
  std::size_t width_;
  std::vector<Index> ranks_;
  std::span<const Index> everyone_;
  std::vector<Index> wanted_;
  std::vector<Index> wanted_head_;
  std::vector<Index> other_head_;
  std::vector<Tile> tiles_;
};

}  // namespace nearkin::detail
