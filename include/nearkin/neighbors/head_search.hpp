#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "nearkin/core/execution.hpp"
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
    // With few tiles, each one's sources are split so that every worker has several tasks.
    constexpr std::size_t entries_worth_a_thread = 100'000;
    const std::size_t most_tasks =
        tiles_.size() * scorer_->rows().entries() / entries_worth_a_thread;
    const unsigned workers = worker_count(execution, most_tasks);
    const std::size_t parts =
        1 + std::size_t{8} * (workers - 1) / std::max<std::size_t>(tiles_.size(), 1);
    std::vector<std::unique_ptr<Panel>> panels(workers);
    std::vector<SearchScratch> scratch(workers);
    parallel_for(execution, "comparing long rows", tiles_.size() * parts, workers,
                 [&](std::size_t task, unsigned worker) {
                   const Tile& tile = tiles_[task / parts];
                   const std::size_t first = tile.sources.size() * (task % parts) / parts;
                   const std::size_t last = tile.sources.size() * (task % parts + 1) / parts;
                   if (!panels[worker]) panels[worker] = scorer_->make_panel(simd_);
                   TopK top{simd_, keep, scratch[worker]};
                   search({tile.rows, tile.sources.subspan(first, last - first)}, *panels[worker],
                          pools, top);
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

  using Floats = Lanes<float, Portable>;

  /// Bit i is set if `scores[i]` reaches `floors(i)`.
  template <class Floors>
  [[nodiscard]] NEARKIN_KERNEL std::uint64_t reaching(const float* scores, Floors floors) const {
    constexpr std::size_t block = 32;
    std::uint64_t lanes = 0;
    for (std::size_t first = 0; first < width_; first += block) {
      std::uint64_t found = 0;
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < block; lane += Floats::size) {
        found |= at_least(Floats::load(scores + first + lane), floors(first + lane)) << lane;
      }
      lanes |= found << first;
    }
    return lanes;
  }

  void search(const Tile& tile, Panel& panel, Pools& pools, TopK& top) const {
    panel.load(tile.rows);
    std::array<float, widest_panel> floors{};
    for (std::size_t lane = 0; lane < tile.rows.size(); ++lane) {
      floors[lane] = neighbor_of(pools.floor(tile.rows[lane])).similarity;
    }
    std::size_t earlier = 0;  // A source meets only the lanes that come before it.
    for (std::size_t at = 0; at < tile.sources.size(); ++at) {
      const auto ahead = [&](std::size_t steps) {
        return tile.sources[std::min(at + steps, tile.sources.size() - 1)];
      };
      const Index source = tile.sources[at];
      pools.prefetch(ahead(1), ahead(2));
      while (earlier < tile.rows.size() && ranks_[tile.rows[earlier]] < ranks_[source]) ++earlier;
      const std::uint64_t open = ~std::uint64_t{0} >> (64 - earlier);
      const Floats own_floor{neighbor_of(pools.floor(source)).similarity};

      const Panel::Scores scores = panel.score(source, ahead(1));

      std::uint64_t lanes =
          open & reaching(scores.for_source, [&](std::size_t) { return own_floor; });
      if (lanes != 0) {
        Pools::Adder pool{pools, source, top};
        for (; lanes != 0; lanes &= lanes - 1) {
          const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
          pool.add({tile.rows[lane], scores.for_source[lane]});
        }
      }
      lanes = open & reaching(scores.for_lane,
                              [&](std::size_t lane) { return Floats::load(&floors[lane]); });
      for (; lanes != 0; lanes &= lanes - 1) {
        const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
        Pools::Adder pool{pools, tile.rows[lane], top};
        pool.add({source, scores.for_lane[lane]});
        floors[lane] = neighbor_of(pool.floor()).similarity;
      }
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
