#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "nearkin/core/lanes.hpp"
#include "nearkin/neighbors/kernels/key.hpp"
#include "nearkin/neighbors/kernels/sort.hpp"

namespace nearkin::detail {

/// Writes the keys of the usable candidates that reach `floor`, and returns their number. Both
/// arrays have `key_padding` to spare.
inline std::size_t filter_keys(Simd simd, const Neighbor* candidates, std::size_t count, Key floor,
                               Key* keys) {
  return dispatch(simd, [=]<class Isa>(Isa) NEARKIN_KERNEL {
    using Keys = Lanes<Key, Isa>;
    const Keys least{floor};
    const Keys smallest{smallest_usable};
    const Keys largest{largest_usable};
    std::size_t kept = 0;
    const auto filter = [&](std::size_t first, unsigned wanted) NEARKIN_KERNEL {
      typename Keys::Bits bits;
      std::memcpy(&bits, candidates + first, sizeof bits);
      flip_index(bits);
      const Keys found{reinterpret_cast<typename Keys::Native>(bits)};
      wanted &= at_least(found, least) & at_least(largest, found);
      if (floor < 0) wanted &= at_least(abs(found), smallest);
      kept += Isa::compress(found.native, wanted, keys + kept);
    };
    const std::size_t whole = count - count % Keys::size;
    for (std::size_t first = 0; first < whole; first += Keys::size) filter(first, ~0U);
    filter(whole, (1U << (count - whole)) - 1);
    return kept;
  });
}

/// Moves the keys that reach `pivot` to the front and the others to `losers`, and returns how many
/// reach it. Both arrays have `key_padding` to spare.
inline std::size_t partition_keys(Simd simd, Key* keys, std::size_t count, Key pivot, Key* losers) {
  return dispatch(simd, [=]<class Isa>(Isa) NEARKIN_KERNEL {
    using Keys = Lanes<Key, Isa>;
    constexpr unsigned every_lane = (1U << Keys::size) - 1;
    const Keys least{pivot};
    Keys{no_key}.store(keys + count);
    std::size_t winners = 0;
    for (std::size_t first = 0; first < count; first += Keys::size) {
      const Keys found = Keys::load(keys + first);
      const unsigned wins = at_least(found, least);
      Isa::compress(found.native, wins ^ every_lane, losers + first - winners);
      winners += Isa::compress(found.native, wins, keys + winners);
    }
    return winners;
  });
}

/// One of the keys, near the given rank, and not the lowest unless that rank is.
template <class KeyAt>
[[nodiscard]] Key sample_pivot(Simd simd, std::size_t count, std::size_t rank, KeyAt key_at) {
  alignas(64) std::array<Key, key_padding> sample;  // NOLINT(*-member-init): filled below
  const std::size_t size = std::min(count, network_size(simd, 1));
  constexpr unsigned fraction_bits = 16;
  const std::size_t step = (count << fraction_bits) / size;
  for (std::size_t at = 0; at < size; ++at) sample[at] = key_at(at * step >> fraction_bits);
  const SortedKeys sorted = sort_keys(simd, sample.data(), size);
  return sorted[size == count ? rank : std::min((rank * size + count / 2) / count, size - 2)];
}

struct Kept {
  std::size_t count;
  /// No key below this is among the best.
  Key floor;
};

/// Cuts distinct keys down to their best `least` to `most`, in no order, by quickselect. The wider
/// that range, the sooner it ends. `keys` and `spare` each have `key_padding` past `count`.
[[gnu::noinline]] inline Kept keep_best(Simd simd, Key* keys, Kept kept, std::size_t least,
                                        std::size_t most, Key* spare) {
  std::size_t settled = 0;  // These are too few, so they all stay.
  while (kept.count > most) {
    Key* const open = keys + settled;
    const std::size_t count = kept.count - settled;
    const Key pivot = sample_pivot(simd, count, (least + most) / 2 - settled - 1,
                                   [=](std::size_t at) { return open[at]; });
    const std::size_t winners = partition_keys(simd, open, count, pivot, spare);
    if (settled + winners >= least) {
      kept = {settled + winners, pivot};
    } else {
      std::copy_n(spare, count - winners, open + winners);
      settled += winners;
    }
  }
  return kept;
}

}  // namespace nearkin::detail
