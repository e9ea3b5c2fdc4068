#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>

#include "nearkin/core/lanes.hpp"
#include "nearkin/neighbors/kernels/key.hpp"

namespace nearkin::detail {

/// A bitonic sort, largest first, of keys that fill a power of two of vector registers. The order
/// runs down lane 0 of all the registers, then down lane 1, so that few steps need a shuffle.
template <class Isa>
class SortingNetwork {
  using Keys = Lanes<Key, Isa>;

 public:
  /// So many registers take their steps together, without touching memory.
  static constexpr std::size_t group = 8;

  NEARKIN_KERNEL SortingNetwork(Key* keys, std::size_t registers)
      : keys_{keys}, registers_{registers} {}

  NEARKIN_KERNEL void sort() const {
    in_groups<1, 3, 1, 7, 2, 1>();
    for (std::size_t run = 2 * group; run <= registers_ * Keys::size; run *= 2) {
      if (run <= registers_) {
        exchange(run / 2, run - 1);
      } else {
        merge_lanes(run / registers_);
      }
      for (std::size_t gap = std::min(run / 4, registers_ / 2); gap >= group; gap /= 2) {
        exchange(gap, gap);
      }
      in_groups<4, 2, 1>();
    }
  }

 private:
  [[nodiscard]] NEARKIN_KERNEL Key* at(std::size_t place) const {
    return keys_ + place * Keys::size;
  }

  /// Orders each register in the first `half` of a run against the one at its place xor `flip`.
  NEARKIN_KERNEL void exchange(std::size_t half, std::size_t flip) const {
    for (std::size_t first = 0; first < registers_; first += 2 * half) {
      for (std::size_t place = first; place < first + half; ++place) {
        const Keys a = Keys::load(at(place));
        const Keys b = Keys::load(at(place ^ flip));
        max(a, b).store(at(place));
        min(a, b).store(at(place ^ flip));
      }
    }
  }

  template <std::size_t Flip>
  NEARKIN_KERNEL static void exchange_held(std::array<Keys, group>& held) {
#pragma GCC unroll 8
    for (std::size_t place = 0; place < group; ++place) {
      if (place > (place ^ Flip)) continue;
      const Keys larger = max(held[place], held[place ^ Flip]);
      held[place ^ Flip] = min(held[place], held[place ^ Flip]);
      held[place] = larger;
    }
  }

  template <std::size_t... Flips>
  NEARKIN_KERNEL void in_groups() const {
    for (std::size_t first = 0; first < registers_; first += group) {
      std::array<Keys, group> held;
#pragma GCC unroll 8
      for (std::size_t place = 0; place < group; ++place)
        held[place] = Keys::load(at(first + place));
      (exchange_held<Flips>(held), ...);
#pragma GCC unroll 8
      for (std::size_t place = 0; place < group; ++place) held[place].store(at(first + place));
    }
  }

  /// The steps that cross lanes, in merging runs of `lanes` whole lanes.
  template <std::size_t Run = 2>
  NEARKIN_KERNEL void merge_lanes(std::size_t lanes) const {
    if constexpr (Run < Keys::size) {
      if (lanes > Run) return merge_lanes<2 * Run>(lanes);
    }
    for (std::size_t place = 0; place < registers_ / 2; ++place) {
      Key* const mirror = at(registers_ - 1 - place);
      const Keys a = Keys::load(at(place));
      const Keys b = Keys::load(mirror).template swapped<Run - 1>();
      const Keys larger = max(a, b);
      const Keys smaller = min(a, b);
      within<Run / 4>(larger.template blended<Run / 2>(smaller)).store(at(place));
      within<Run / 4>(smaller.template blended<Run / 2>(larger).template swapped<Run - 1>())
          .store(mirror);
    }
  }

  template <std::size_t Gap>
  [[nodiscard]] NEARKIN_KERNEL static Keys within(const Keys& keys) {
    if constexpr (Gap == 0) {
      return keys;
    } else {
      const Keys partners = keys.template swapped<Gap>();
      return within<Gap / 2>(max(keys, partners).template blended<Gap>(min(keys, partners)));
    }
  }

  Key* keys_;
  std::size_t registers_;
};

/// Keys as the network leaves them.
struct SortedKeys {
  const Key* keys;
  std::size_t registers;
  std::size_t lanes;

  /// The key of this rank; 0 is the largest.
  [[nodiscard]] Key operator[](std::size_t rank) const {
    return keys[(rank & (registers - 1)) * lanes + (rank >> std::countr_zero(registers))];
  }
};

[[nodiscard]] constexpr std::size_t keys_per_register(Simd simd) {
  return register_bytes(simd) / sizeof(Key);
}

/// How many keys the network takes in order to sort `count`.
[[nodiscard]] constexpr std::size_t network_size(Simd simd, std::size_t count) {
  return std::max(std::bit_ceil(count), SortingNetwork<Portable>::group * keys_per_register(simd));
}

/// `keys` has room for `network_size(simd, count)`.
[[gnu::noinline]] inline SortedKeys sort_keys(Simd simd, Key* keys, std::size_t count) {
  const std::size_t size = network_size(simd, count);
  const std::size_t lanes = keys_per_register(simd);
  std::fill(keys + count, keys + size, no_key);
  const std::size_t registers = size >> std::countr_zero(lanes);
  dispatch(simd,
           [=]<class Isa>(Isa) NEARKIN_KERNEL { SortingNetwork<Isa>{keys, registers}.sort(); });
  return {keys, registers, lanes};
}

/// Swaps rows for lanes.
template <std::size_t Gap = 1, class Keys>
NEARKIN_KERNEL inline void transpose_square(std::array<Keys, Keys::size>& square) {
  if constexpr (Gap < Keys::size) {
#pragma GCC unroll 8
    for (std::size_t row = 0; row < Keys::size; ++row) {
      if ((row & Gap) != 0) continue;
      const Keys upper = square[row];
      square[row] = upper.template blended<Gap>(square[row + Gap].template swapped<Gap>());
      square[row + Gap] = upper.template swapped<Gap>().template blended<Gap>(square[row + Gap]);
    }
    transpose_square<2 * Gap>(square);
  }
}

/// Writes all that the network sorted, best first.
inline void write_neighbors(Simd simd, SortedKeys sorted, Neighbor* neighbors) {
  dispatch(simd, [=]<class Isa>(Isa) NEARKIN_KERNEL {
    using Keys = Lanes<Key, Isa>;
    for (std::size_t first = 0; first < sorted.registers; first += Keys::size) {
      std::array<Keys, Keys::size> square;
#pragma GCC unroll 8
      for (std::size_t row = 0; row < Keys::size; ++row) {
        square[row] = Keys::load(sorted.keys + (first + row) * Keys::size);
      }
      transpose_square(square);
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < Keys::size; ++lane) {
        auto bits = reinterpret_cast<typename Keys::Bits>(square[lane].native);
        flip_index(bits);
        std::memcpy(neighbors + lane * sorted.registers + first, &bits, sizeof bits);
      }
    }
  });
}

}  // namespace nearkin::detail
