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
    const std::optional<Stars> stars = scorer_->stars();
    const Buffer<std::int16_t> units =
        stars ? in_units(scorer_->prepared_entries(), *stars, execution) : Buffer<std::int16_t>{};
    std::vector<std::unique_ptr<Panel>> panels(workers);
    std::vector<SearchScratch> scratch(workers);
    parallel_for(execution, "comparing long rows", tiles_.size() * parts, workers,
                 [&](std::size_t task, unsigned worker) {
                   const Tile& tile = tiles_[task / parts];
                   const std::size_t first = tile.sources.size() * (task % parts) / parts;
                   const std::size_t last = tile.sources.size() * (task % parts + 1) / parts;
                   if (!panels[worker]) panels[worker] = scorer_->make_panel(simd_, units);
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

  /// Bit j of mask i stands for source i and lane j; once transposed, for lane i and source j.
  using Masks = std::array<std::uint64_t, widest_panel>;

  static void transpose_bits(Masks& masks) {
    std::uint64_t low = ~std::uint32_t{0};
#pragma GCC unroll 6
    for (std::size_t gap = widest_panel / 2; gap > 0; gap /= 2, low ^= low << gap) {
      for (std::size_t first = 0; first < widest_panel; first += 2 * gap) {
        for (std::size_t at = first; at < first + gap; ++at) {
          const std::uint64_t swapped = (masks[at] >> gap ^ masks[at + gap]) & low;
          masks[at] ^= swapped << gap;
          masks[at + gap] ^= swapped;
        }
      }
    }
  }

  struct Admitted {
    Masks by_source{};
    Masks by_lane{};
  };

  /// Which scores reach the floors of the pools that they are for.
  [[nodiscard]] Admitted admit(const Tile& block, Panel::Scores scores, const Pools& pools) const {
    alignas(64) std::array<float, widest_panel> floors{};
    for (std::size_t lane = 0; lane < block.rows.size(); ++lane) {
      floors[lane] = neighbor_of(pools.floor(block.rows[lane])).similarity;
    }
    Admitted admitted;
    dispatch(simd_, [&]<class Isa>(Isa) NEARKIN_KERNEL {
      using Floats = Lanes<float, Isa>;
      // A source meets only the lanes that come before it.
      std::size_t earlier =
          ranks_[block.rows.back()] < ranks_[block.sources.front()] ? block.rows.size() : 0;
      for (std::size_t at = 0; at < block.sources.size(); ++at) {
        const Index source = block.sources[at];
        while (earlier < block.rows.size() && ranks_[block.rows[earlier]] < ranks_[source])
          ++earlier;
        const Floats own_floor{neighbor_of(pools.floor(source)).similarity};
        std::uint64_t by_source = 0;
        std::uint64_t by_lane = 0;
#pragma GCC unroll 16
        for (std::size_t lane = 0; lane < widest_panel; lane += Floats::size) {
          by_source |=
              std::uint64_t{at_least(Floats::load(&(*scores.for_source)[at][lane]), own_floor)}
              << lane;
          by_lane |= std::uint64_t{at_least(Floats::load(&(*scores.for_lane)[at][lane]),
                                            Floats::load(&floors[lane]))}
                     << lane;
        }
        const std::uint64_t open = ~std::uint64_t{0} >> (widest_panel - earlier);
        admitted.by_source[at] = by_source & open;
        admitted.by_lane[at] = by_lane & open;
      }
    });
    transpose_bits(admitted.by_lane);
    return admitted;
  }

  /// Adds to the pool of each of `owners` the `others` that its mask names.
  template <class ScoreOf>
  static void add_admitted(std::span<const Index> owners, std::span<const Index> others,
                           const Masks& masks, ScoreOf score_of, Pools& pools, TopK& top) {
    std::uint64_t takers = 0;
    for (std::size_t at = 0; at < owners.size(); ++at)
      takers |= std::uint64_t{masks[at] != 0} << at;
    for (std::uint64_t rest = takers; rest != 0; rest &= rest - 1)
      pools.prefetch_room(owners[lowest_bit(rest)]);
    for (; takers != 0; takers &= takers - 1) {
      const std::size_t owner = lowest_bit(takers);
      pools.add(owners[owner], masks[owner], top,
                [&](std::size_t other) { return Neighbor{others[other], score_of(owner, other)}; });
    }
  }

  void search(const Tile& tile, Panel& panel, Pools& pools, TopK& top) const {
    panel.load(tile.rows);
    for (std::size_t first = 0; first < tile.sources.size(); first += widest_panel) {
      const auto sources =
          tile.sources.subspan(first, std::min(widest_panel, tile.sources.size() - first));
      for (const Index source : sources) pools.prefetch_state(source);
      const Panel::Scores scores = panel.score(sources);
      const Admitted admitted = admit({tile.rows, sources}, scores, pools);
      add_admitted(
          sources, tile.rows, admitted.by_source,
          [&](std::size_t source, std::size_t lane) { return (*scores.for_source)[source][lane]; },
          pools, top);
      add_admitted(
          tile.rows, sources, admitted.by_lane,
          [&](std::size_t lane, std::size_t source) { return (*scores.for_lane)[source][lane]; },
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
