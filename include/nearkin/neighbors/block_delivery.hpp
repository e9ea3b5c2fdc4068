#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "nearkin/neighbors/pools.hpp"
#include "nearkin/neighbors/scorer.hpp"

namespace nearkin::detail {

/// Bit j of mask i stands for the pair of the i-th of one side and the j-th of the other.
using PairMasks = std::array<std::uint64_t, widest_panel>;

inline void transpose_bits(PairMasks& masks) {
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

/// Takes a block of a panel's scores to the pools of both sides, holding each pool once at most.
class BlockDelivery {
 public:
  BlockDelivery(std::span<const Index> sources, std::span<const Index> lanes, Panel::Scores scores)
      : sources_{sources}, lanes_{lanes}, scores_{scores} {}

  /// `pairs` has each source's lanes. `top` is scratch space for the pools.
  void deliver(const PairMasks& pairs, Pools& pools, TopK& top) const {
    PairMasks for_sources = pairs;
    PairMasks for_lanes = pairs;
    drop_below_floors(top.simd(), pools, for_sources, for_lanes);
    transpose_bits(for_lanes);
    add(sources_, for_sources, pools, top, [this](std::size_t source, std::size_t lane) {
      return Neighbor{lanes_[lane], (*scores_.for_source)[source][lane]};
    });
    add(lanes_, for_lanes, pools, top, [this](std::size_t lane, std::size_t source) {
      return Neighbor{sources_[source], (*scores_.for_lane)[source][lane]};
    });
  }

 private:
  void drop_below_floors(Simd simd, const Pools& pools, PairMasks& for_sources,
                         PairMasks& for_lanes) const {
    const auto floor_of = [&](Index row)
                              NEARKIN_KERNEL { return neighbor_of(pools.floor(row)).similarity; };
    alignas(64) std::array<float, widest_panel> floors{};
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) floors[lane] = floor_of(lanes_[lane]);
    dispatch(simd, [&]<class Isa>(Isa) NEARKIN_KERNEL {
      using Floats = Lanes<float, Isa>;
      const auto reaching = [](const auto& scores, auto floors_at) NEARKIN_KERNEL {
        std::uint64_t lanes = 0;
#pragma GCC unroll 16
        for (std::size_t lane = 0; lane < widest_panel; lane += Floats::size) {
          lanes |= std::uint64_t{at_least(Floats::load(&scores[lane]), floors_at(lane))} << lane;
        }
        return lanes;
      };
      for (std::size_t at = 0; at < sources_.size(); ++at) {
        const Floats own{floor_of(sources_[at])};
        for_sources[at] &= reaching((*scores_.for_source)[at],
                                    [&](std::size_t /*lane*/) NEARKIN_KERNEL { return own; });
        for_lanes[at] &= reaching((*scores_.for_lane)[at], [&](std::size_t lane) NEARKIN_KERNEL {
          return Floats::load(&floors[lane]);
        });
      }
    });
  }

  template <class CandidateAt>
  static void add(std::span<const Index> owners, const PairMasks& masks, Pools& pools, TopK& top,
                  CandidateAt candidate_at) {
    std::uint64_t takers = 0;
    for (std::size_t at = 0; at < owners.size(); ++at) {
      takers |= std::uint64_t{masks[at] != 0} << at;
    }
    for (std::uint64_t rest = takers; rest != 0; rest &= rest - 1) {
      pools.prefetch_room(owners[lowest_bit(rest)]);
    }
    for (; takers != 0; takers &= takers - 1) {
      const std::size_t owner = lowest_bit(takers);
      pools.add(owners[owner], masks[owner], top,
                [&](std::size_t other) { return candidate_at(owner, other); });
    }
  }

  std::span<const Index> sources_;
  std::span<const Index> lanes_;
  Panel::Scores scores_;
};

}  // namespace nearkin::detail
