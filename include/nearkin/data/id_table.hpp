#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "nearkin/core/buffer.hpp"
#include "nearkin/core/error.hpp"
#include "nearkin/core/index.hpp"

namespace nearkin {

template <class Id>
concept IntegerId = std::integral<Id> && !std::same_as<Id, bool> && !std::same_as<Id, char>;

/// What a host may name its users and items by.
template <class Id>
concept Identifier = std::same_as<Id, std::string> || IntegerId<Id>;

namespace detail {

/// Numbers distinct ids in order of first sight, by open addressing. A text id of up to 8 bytes
/// lies in its slot, so that finding it touches one cache line and compares no string.
template <Identifier Id>
class IdTable {
 public:
  using View = std::conditional_t<IntegerId<Id>, Id, std::string_view>;

  IdTable() : IdTable{std::vector<Id>{}} {}

  /// Takes distinct ids.
  explicit IdTable(std::vector<Id> ids) : ids_{std::move(ids)} {
    grow();
    // An address differs from run to run, so ids cannot be picked to share a run of slots.
    seed_ = std::hash<const void*>{}(slots_.data());
    constexpr Index ahead = 16;
    for (Index index = 0; index < size(); ++index) {
      if (index + ahead < size()) __builtin_prefetch(&slots_[home_of(slot_at(index + ahead))]);
      insert(slot_at(index));
    }
  }

  [[nodiscard]] Index size() const { return static_cast<Index>(ids_.size()); }
  [[nodiscard]] const std::vector<Id>& ids() const { return ids_; }
  [[nodiscard]] std::vector<Id> release() && {
    slots_ = Buffer<Slot>{};
    return std::move(ids_);
  }

  [[nodiscard, gnu::always_inline]] Index find(View id) const {
    return slots_[place_of(id, slot_for(id))].index;
  }

  /// The id's number, which is `size() - 1` if the id is new.
  Index add(View id) {
    const Index index = find(id);
    return index != unknown ? index : add_new(id);
  }

 private:
  struct Slot {
    /// The id itself, or the hash of a long one.
    std::uint64_t word = 0;
    std::uint32_t size = 0;
    Index index = unknown;
  };

  template <class Word>
  static std::uint64_t load(const char* bytes) {
    Word word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }

  [[gnu::always_inline]] static Slot slot_for(View id) {
    if constexpr (IntegerId<Id>) {
      return {static_cast<std::uint64_t>(id)};
    } else {
      // Overlapping loads cover every byte without a loop; with the size, they identify the id.
      const char* const bytes = id.data();
      const std::size_t size = id.size();
      Slot slot{.size = static_cast<std::uint32_t>(size)};
      if (size > sizeof slot.word) {
        slot.word = std::hash<std::string_view>{}(id);
      } else if (size > 0) {
        // Both forms are worked out, as a branch between 3 and 4 bytes is often mispredicted.
        static constexpr std::array<char, 4> zeros{};
        const std::array<const char*, 2> sources{zeros.data(), bytes};
        const std::size_t is_wide = size >= 4 ? 1 : 0;
        const char* const wide = sources[is_wide];
        const std::uint64_t narrow = load<std::uint8_t>(bytes) |
                                     load<std::uint8_t>(bytes + size / 2) << 8U |
                                     load<std::uint8_t>(bytes + size - 1) << 16U;
        slot.word = (narrow & (is_wide - 1)) | load<std::uint32_t>(wide) |
                    load<std::uint32_t>(wide + (size - 4) * is_wide) << 32U;
      }
      return slot;
    }
  }

  [[nodiscard, gnu::always_inline]] std::size_t home_of(Slot slot) const {
    constexpr std::uint64_t odd = 0x9E3779B97F4A7C15;
    const std::uint64_t hash = (slot.word ^ seed_) * odd;
    return ((hash ^ hash >> 32U) + slot.size) * odd >> shift_;
  }

  /// The slot that holds the id, or else the free one where it belongs.
  [[nodiscard, gnu::always_inline]] std::size_t place_of(View id, Slot wanted) const {
    for (std::size_t place = home_of(wanted);; place = (place + 1) & (slots_.size() - 1)) {
      const Slot& slot = slots_[place];
      if (slot.index == unknown) return place;
      if (slot.word == wanted.word && slot.size == wanted.size &&
          (slot.size <= sizeof slot.word || ids_[slot.index] == id)) {
        return place;
      }
    }
  }

  Index add_new(View id) {
    if (size() == max_dimension) {
      throw LimitExceeded{concat("there are more than ", max_dimension, " distinct ids")};
    }
    ids_.emplace_back(id);
    if (slots_.size() < slots_for(ids_.size())) grow();
    insert(slot_at(size() - 1));
    return size() - 1;
  }

  [[nodiscard]] Slot slot_at(Index index) const {
    Slot slot = slot_for(ids_[index]);
    slot.index = index;
    return slot;
  }

  void insert(Slot slot) {
    std::size_t place = home_of(slot);
    while (slots_[place].index != unknown) place = (place + 1) & (slots_.size() - 1);
    slots_[place] = slot;
  }

  /// A table that fits the cache is kept emptier, as a collision costs a mispredicted branch.
  static std::size_t slots_for(std::size_t ids) {
    constexpr std::size_t cached_slots = std::size_t{1} << 15U;
    return std::max(2 * ids + 2, std::min(8 * ids, cached_slots));
  }

  /// Slots lie nearly in the order of their hashes, so this goes through both tables in order.
  void grow() {
    const Buffer<Slot> old = std::exchange(slots_, Buffer<Slot>(std::bit_ceil(slots_for(size()))));
    shift_ = static_cast<unsigned>(std::countl_zero(std::uint64_t{slots_.size() - 1}));
    for (const Slot& slot : old) {
      if (slot.index != unknown) insert(slot);
    }
  }

  std::vector<Id> ids_;
  Buffer<Slot> slots_;
  std::uint64_t seed_ = 0;
  unsigned shift_ = 0;
};

}  // namespace detail
}  // namespace nearkin
