#pragma once

#include <bit>
#include <cstdint>

#include "nearkin/core/index.hpp"

namespace nearkin::detail {

/// A score and an index in one integer. The better of two entries has the larger key: the higher
/// score, and then the lower index. Every list in the library is in this order.
using RankKey = std::uint64_t;

[[nodiscard]] constexpr RankKey rank_key(float score, Index index) {
  const auto bits = std::bit_cast<std::uint32_t>(score);
  const std::uint32_t rising = bits ^ ((bits >> 31U) != 0 ? 0xFFFFFFFFU : 0x80000000U);
  return (RankKey{rising} << 32U) | ~index;
}

[[nodiscard]] constexpr Index key_index(RankKey key) { return ~static_cast<Index>(key); }

[[nodiscard]] constexpr float key_score(RankKey key) {
  const auto rising = static_cast<std::uint32_t>(key >> 32U);
  return std::bit_cast<float>(rising ^ ((rising >> 31U) != 0 ? 0x80000000U : 0xFFFFFFFFU));
}

}  // namespace nearkin::detail
