#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "nearkin/core/buffer.hpp"
#include "nearkin/core/isa.hpp"
#include "nearkin/data/sparse_rows.hpp"
#include "nearkin/models/ridge_system.hpp"

namespace nearkin::detail {

/// Counts the users that each two of a few items share.
///
/// Every user has a mask of the items that they hold, so an item's counts are the sums of its
/// users' masks, bit by bit. That costs the items' entries, however many pairs a user links.
class SharedUsers {
 public:
  /// The items that one mask covers. More take several passes.
  static constexpr std::size_t group = 128;
  static constexpr std::size_t bytes_per_user = group / 8;

  explicit SharedUsers(const SparseRows& by_item)
      : by_item_{&by_item}, masks_(by_item.columns, Mask{}) {}

  /// Writes the count for the a-th and the b-th item to `system.row(a)[b]`, for each b ≥ a.
  NEARKIN_KERNEL void count(std::span<const Index> items, RidgeSystem& system) {
    for (std::size_t first = 0; first < items.size(); first += group) {
      const std::size_t last = std::min(first + group, items.size());
      const std::size_t planes = (last - first + plane - 1) / plane;
      for (std::size_t at = last; at-- > first;) {
        add_masks(users_of(items[at]), bit_for(at - first), system.row(at) + first,
                  (at - first) / plane, planes);
      }
      for (std::size_t at = 0; at < first; ++at) {
        add_masks(users_of(items[at]), Mask{}, system.row(at) + first, 0, planes);
      }
      clear(items.subspan(first, last - first));
    }
  }

 private:
  using Mask = Vector<std::uint32_t, bytes_per_user>;
  using Counts = Vector<float, bytes_per_user>;
  /// A plane is one bit of each of a mask's bytes, and stands for 16 items in a row.
  static constexpr std::size_t plane = 16;
  using Planes = std::array<Mask, 8>;

  [[nodiscard]] NEARKIN_KERNEL std::span<const Index> users_of(Index item) const {
    return (*by_item_)[item].indices;
  }

  /// Laid out so that a shift takes four neighboring counts out of a plane.
  [[nodiscard]] NEARKIN_KERNEL static Mask bit_for(std::size_t place) {
    const auto lane = static_cast<std::uint32_t>(place % 4);
    const std::uint32_t bit = 1U << (place % plane / 4 * 8 + place / plane);
    return reinterpret_cast<Mask>(Mask{0, 1, 2, 3} == lane) & bit;
  }

  /// Sets `own` in the users' masks, and writes their sums for the planes from `first` to `last`.
  NEARKIN_KERNEL void add_masks(std::span<const Index> users, const Mask& own, float* row,
                                std::size_t first, std::size_t last) {
    constexpr std::size_t most_in_a_byte = 255;
    for (std::size_t done = 0; done == 0 || done < users.size(); done += most_in_a_byte) {
      const Planes sums =
          byte_sums(users.subspan(done, std::min(most_in_a_byte, users.size() - done)), own);
      for (std::size_t at = first; at < last; ++at) {
#pragma GCC unroll 4
        for (std::size_t byte = 0; byte < 4; ++byte) {
          using Signed = Vector<std::int32_t, bytes_per_user>;
          float* const place = row + at * plane + 4 * byte;
          Counts counts{};
          if (done > 0) std::memcpy(&counts, place, sizeof counts);
          counts += __builtin_convertvector(
              reinterpret_cast<Signed>(sums[at] >> (8 * byte) & 0xFFU), Counts);
          std::memcpy(place, &counts, sizeof counts);
        }
      }
    }
  }

  /// Counts in half-bytes first, which takes two planes at a time.
  [[nodiscard]] NEARKIN_KERNEL Planes byte_sums(std::span<const Index> users, const Mask& own) {
    constexpr std::size_t most_in_half_a_byte = 15;
    Mask* const masks = masks_.data();
    Planes sums{};
    for (std::size_t at = 0; at < users.size();) {
      std::array<Mask, 4> halves{};
      for (const std::size_t end = std::min(at + most_in_half_a_byte, users.size()); at < end;
           ++at) {
        const Mask mask = masks[users[at]] |= own;
#pragma GCC unroll 4
        for (std::size_t bit = 0; bit < 4; ++bit) halves[bit] += mask >> bit & 0x11111111U;
      }
#pragma GCC unroll 4
      for (std::size_t bit = 0; bit < 4; ++bit) {
        sums[bit] += halves[bit] & 0x0F0F0F0FU;
        sums[bit + 4] += halves[bit] >> 4U & 0x0F0F0F0FU;
      }
    }
    return sums;
  }

  NEARKIN_KERNEL void clear(std::span<const Index> items) {
    std::size_t entries = 0;
    for (const Index item : items) entries += by_item_->degree(item);
    Mask* const masks = masks_.data();
    // A sweep clears about four masks in the time of one scattered store.
    if (4 * entries > masks_.size()) {
      std::fill(masks_.begin(), masks_.end(), Mask{});
      return;
    }
    for (const Index item : items) {
#pragma GCC unroll 4
      for (const Index user : users_of(item)) masks[user] = Mask{};
    }
  }

  const SparseRows* by_item_;
  Buffer<Mask> masks_;
};

}  // namespace nearkin::detail
