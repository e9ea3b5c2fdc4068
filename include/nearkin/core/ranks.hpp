#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "nearkin/core/buffer.hpp"

namespace nearkin::detail {

/// Sorts finite numbers once, and then ranks them, or any subset of them, in linear time.
template <std::floating_point Number>
class Ranker {
 public:
  explicit Ranker(std::span<const Number> values) : sorted_(values.size()) {
    for (std::size_t at = 0; at < values.size(); ++at) sorted_[at] = {rising_key(values[at]), at};
    radix_sort();
  }

  /// The rank, from 1, of each value among those for which `keep(position)` holds, and 0 for the
  /// others. Equal values share the mean of their ranks.
  template <class Keep>
  [[nodiscard]] std::vector<double> ranks(Keep keep) const {
    std::vector<double> result(sorted_.size());
    std::size_t below = 0;
    for (std::size_t first = 0, last = 0; first < sorted_.size(); first = last) {
      std::size_t tied = 0;
      for (; last < sorted_.size() && sorted_[last].key == sorted_[first].key; ++last) {
        if (keep(sorted_[last].position)) ++tied;
      }
      const double rank = static_cast<double>(2 * below + tied + 1) / 2;
      for (std::size_t at = first; at < last; ++at) {
        if (keep(sorted_[at].position)) result[sorted_[at].position] = rank;
      }
      below += tied;
    }
    return result;
  }

  [[nodiscard]] std::vector<double> ranks() const {
    return ranks([](std::size_t) { return true; });
  }

 private:
  using Key = std::conditional_t<sizeof(Number) == 4, std::uint32_t, std::uint64_t>;
  static constexpr unsigned key_bits = std::numeric_limits<Key>::digits;

  struct Entry {
    Key key;
    std::size_t position;
  };

  /// Keys order as their numbers do, and −0 has the key of 0.
  static Key rising_key(Number value) {
    constexpr Key sign = Key{1} << (key_bits - 1);
    const auto bits = std::bit_cast<Key>(value);
    return (bits & sign) != 0 ? sign - (bits ^ sign) : sign + bits;
  }

  /// A comparison sort of the test rows would take as long as many a fit.
  void radix_sort() {
    constexpr unsigned digit_bits = 11;
    constexpr Key digit_mask = (Key{1} << digit_bits) - 1;
    Key varying = 0;
    for (const Entry& entry : sorted_) varying |= entry.key ^ sorted_.front().key;
    Buffer<Entry> moved(sorted_.size());
    // Whole stars differ only in their top bits, and so take one pass.
    for (auto shift = static_cast<unsigned>(std::countr_zero(varying)); shift < key_bits;
         shift += digit_bits) {
      if (((varying >> shift) & digit_mask) == 0) continue;
      std::array<std::size_t, digit_mask + 1> places{};
      for (const Entry& entry : sorted_) ++places[(entry.key >> shift) & digit_mask];
      std::exclusive_scan(places.begin(), places.end(), places.begin(), std::size_t{0});
      for (const Entry& entry : sorted_) moved[places[(entry.key >> shift) & digit_mask]++] = entry;
      std::swap(sorted_, moved);
    }
  }

  Buffer<Entry> sorted_;
};

}  // namespace nearkin::detail
