#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "nearkin/core/isa.hpp"
#include "nearkin/neighbors/graph.hpp"
#include "nearkin/neighbors/options.hpp"

namespace nearkin::detail {

static_assert(std::endian::native == std::endian::little,
              "nearkin needs a little-endian processor");

/// A neighbor's bits, read as a double that is larger for the better neighbor: the similarity is
/// the high half, and the index, complemented under a positive sign, the low half. Every vector
/// unit has a minimum and a maximum of doubles; only AVX-512 has them for 64-bit integers.
using Key = double;

/// Below the key of every finite similarity.
inline constexpr Key no_key = std::numeric_limits<Key>::lowest();

/// A kernel may read and write this many keys past the end of an array.
inline constexpr std::size_t key_padding = 64;

/// Turns a neighbor's bits into its key's, and back.
template <class Bits>
NEARKIN_KERNEL inline void flip_index(Bits& bits) {
  bits ^= ((bits >> 63U) - 1) >> 32U;
}

[[nodiscard]] inline Key key_of(Neighbor neighbor) {
  auto bits = std::bit_cast<std::uint64_t>(neighbor);
  flip_index(bits);
  return std::bit_cast<Key>(bits);
}

[[nodiscard]] inline Neighbor neighbor_of(Key key) {
  auto bits = std::bit_cast<std::uint64_t>(key);
  flip_index(bits);
  return std::bit_cast<Neighbor>(bits);
}

/// The sizes of the keys whose similarities are neither 0, nor too near it to be a normal float,
/// nor infinite, nor NaN.
inline constexpr Key smallest_usable = std::bit_cast<Key>(std::uint64_t{0x0080'0000'0000'0000});
inline constexpr Key largest_usable = std::bit_cast<Key>(std::uint64_t{0x7F7F'FFFF'FFFF'FFFF});

[[nodiscard]] inline bool is_usable(float similarity) {
  const std::uint32_t exponent = std::bit_cast<std::uint32_t>(similarity) >> 23U & 0xFFU;
  return exponent - 1 < 0xFE;
}

/// The lowest key that the rules let through.
[[nodiscard]] inline Key lowest_key(const NeighborRules& rules) {
  constexpr double most = std::numeric_limits<float>::max();
  const double least = rules.min_similarity.value_or(rules.negative ? -most : 0);
  const Key key = key_of({unknown, static_cast<float>(std::clamp(least, -most, most))});
  return least < 0 ? key : std::max(key, smallest_usable);
}

}  // namespace nearkin::detail
