#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>

#include "nearkin/core/index.hpp"
#include "nearkin/core/lanes.hpp"

// Finds the few highest of many scores, before any of them is made a key.
namespace nearkin::detail {

/// Scores are read in blocks of this many. Zeros fill the last one.
inline constexpr std::size_t score_block = 64;

[[nodiscard]] constexpr std::size_t whole_blocks(std::size_t count) {
  return (count + score_block - 1) / score_block * score_block;
}

inline constexpr float no_score = std::numeric_limits<float>::lowest();

/// The highest score in each of some groups, cut to the 16 high bits of its float.
template <class Isa>
class GroupMaxima {
  using Floats = Lanes<float, Isa>;
  using Shorts = Lanes<std::uint16_t, Isa>;

 public:
  static constexpr std::size_t most_groups = 8192;

  /// `count` and `groups` are whole blocks.
  NEARKIN_KERNEL GroupMaxima(const float* scores, std::size_t count, std::size_t groups)
      : groups_{groups} {
    constexpr std::size_t registers = score_block / Floats::size;
    Floats highest;
    for (std::size_t group = 0; group < groups; group += score_block) {
      std::array<Floats, registers> best{};
      for (std::size_t first = group; first < count; first += groups) {
#pragma GCC unroll 16
        for (std::size_t part = 0; part < registers; ++part) {
          best[part] = max(Floats::load(scores + first + part * Floats::size), best[part]);
        }
      }
#pragma GCC unroll 8
      for (std::size_t part = 0; part < registers; part += 2) {
        const auto both = reinterpret_cast<typename Floats::Bits>(best[part].native) >> 16U |
                          (reinterpret_cast<typename Floats::Bits>(best[part + 1].native) & high);
        std::memcpy(&maxima_[group + part * Floats::size], &both, sizeof both);
        highest = max(highest, max(best[part], best[part + 1]));
      }
    }
    highest_ = std::bit_cast<std::uint32_t>(highest.largest()) >> 16U;
  }

  /// By bisection, to 2%. It is `no_score` if too few are within 2^16 of the highest.
  [[nodiscard]] NEARKIN_KERNEL float reached_by(std::size_t rank) const {
    constexpr std::uint32_t span = 16U << 7U;  // Each power of two has 128 steps.
    const std::uint32_t lowest = std::max(highest_ + 2, span) - span;
    std::uint32_t found = lowest;
    for (std::uint32_t step = span / 2; step > 1; step /= 2) {
      found += reaching(found + step) >= rank ? step : 0;
    }
    return found == lowest ? no_score : std::bit_cast<float>(found << 16U);
  }

 private:
  static constexpr std::uint32_t high = 0xFFFF'0000;

  [[nodiscard]] NEARKIN_KERNEL std::size_t reaching(std::uint32_t bits) const {
    const Shorts least{static_cast<std::uint16_t>(bits)};
    Shorts below;
    for (std::size_t first = 0; first < groups_; first += score_block) {
#pragma GCC unroll 8
      for (std::size_t at = 0; at < score_block; at += Shorts::size) {
        below += Shorts{(Shorts::load(&maxima_[first + at]) - least).native >> 15U};
      }
    }
    const std::uint32_t pair = Lanes<std::uint32_t, Isa>::load(&below.native).sum();
    return groups_ - (pair >> 16U) - (pair & ~high);
  }

  alignas(64) std::array<std::uint16_t, most_groups> maxima_;  // NOLINT(*-member-init)
  std::size_t groups_;
  std::uint32_t highest_ = 0;
};

/// A positive score that about `rank` of the scores reach; or `no_score`.
[[nodiscard, gnu::noinline]] inline float score_reached_by(Simd simd, const float* scores,
                                                           std::size_t count, std::size_t rank) {
  const std::size_t size = whole_blocks(count);
  const std::size_t groups =
      std::min({size, whole_blocks(2 * rank), GroupMaxima<Portable>::most_groups});
  if (groups <= rank) return no_score;
  // Some groups hold several of the highest scores, so fewer groups than scores reach the result.
  const std::size_t spare = size - groups;
  rank -= rank * rank * spare / ((2 * groups + rank) * size);
  return dispatch(simd, [=]<class Isa>(Isa) NEARKIN_KERNEL {
    return GroupMaxima<Isa>{scores, size, groups}.reached_by(rank);
  });
}

/// For each byte, the places of its set bits.
alignas(32) inline constexpr auto places_of_bits = [] {
  std::array<std::array<Index, 8>, 256> places{};
  for (std::size_t byte = 0; byte < places.size(); ++byte) {
    for (Index bit = 0, next = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1U) != 0) places[byte][next++] = bit;
    }
  }
  return places;
}();

/// Writes `first` plus the place of each set bit, with no branch, and returns their end. It needs
/// room for eight.
template <class Isa>
NEARKIN_KERNEL inline Index* append_places(std::uint8_t byte, Index first, Index* next) {
  using Places = Vector<Index, std::min<std::size_t>(Isa::bytes, 32)>;
#pragma GCC unroll 2
  for (std::size_t at = 0; at < 8; at += sizeof(Places) / sizeof(Index)) {
    Places places;
    std::memcpy(&places, &places_of_bits[byte][at], sizeof places);
    places += first;
    std::memcpy(next + at, &places, sizeof places);
  }
  return next + Isa::count_bits(byte);
}

/// The most places that are handed over at once. They stay in the first-level cache.
inline constexpr std::size_t places_batch = 1024;

/// Writes the place of each score from `start` on that reaches `least`, and returns their number.
/// It stops before they could pass a batch, and moves `start` there. `places` has eight to spare.
[[gnu::noinline]] inline std::size_t places_reaching(Simd simd, const float* scores,
                                                     std::size_t& start, std::size_t count,
                                                     float least, Index* places) {
  return dispatch(simd, [=, &start]<class Isa>(Isa) NEARKIN_KERNEL {
    using Floats = Lanes<float, Isa>;
    constexpr std::size_t step = std::max<std::size_t>(Floats::size, 8);
    const Floats floor{least};
    Index* next = places;
    std::size_t first = start;
    for (; first < count && next <= places + places_batch - score_block; first += score_block) {
#pragma GCC unroll 8
      for (std::size_t offset = 0; offset < score_block; offset += step) {
        const std::size_t at = first + offset;
        unsigned lanes = 0;
#pragma GCC unroll 2
        for (std::size_t lane = 0; lane < step; lane += Floats::size) {
          lanes |= at_least(Floats::load(scores + at + lane), floor) << lane;
        }
#pragma GCC unroll 2
        for (std::size_t lane = 0; lane < step; lane += 8) {
          next = append_places<Isa>(static_cast<std::uint8_t>(lanes >> lane),
                                    static_cast<Index>(at + lane), next);
        }
      }
    }
    start = first;
    while (next != places && next[-1] >= count) --next;  // A floor below 0 lets the zeros in.
    return static_cast<std::size_t>(next - places);
  });
}

/// Calls `take(places)` with batches of the places whose scores reach `least`.
template <class Take>
void for_each_reaching(Simd simd, const float* scores, std::size_t count, float least, Take take) {
  std::array<Index, places_batch + 8> places;  // NOLINT(*-member-init): filled below
  for (std::size_t first = 0; first < count;) {
    take(std::span<const Index>{places.data(),
                                places_reaching(simd, scores, first, count, least, places.data())});
  }
}

}  // namespace nearkin::detail
