#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "nearkin/core/isa.hpp"

namespace nearkin::detail {

/// One vector register of floats, doubles or integers, for kernels that are written once for
/// every `Isa`.
template <class T, class Isa>
struct Lanes {
  static constexpr std::size_t size = Isa::bytes / sizeof(T);
  using Element = T;
  using Native = Vector<T, Isa::bytes>;
  using Bit = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  using Bits = Vector<Bit, Isa::bytes>;

  Native native{};

  NEARKIN_KERNEL Lanes() = default;
  NEARKIN_KERNEL explicit Lanes(const Native& lanes) : native{lanes} {}
  NEARKIN_KERNEL explicit Lanes(T value) { Isa::fill(value, native); }
  // Not trivial, so that it is passed in memory whatever the instruction set, until it is inlined.
  // NOLINTNEXTLINE(modernize-use-equals-default)
  NEARKIN_KERNEL Lanes(const Lanes& other) : native{other.native} {}
  NEARKIN_KERNEL Lanes& operator=(const Lanes&) = default;

  /// Neither needs alignment.
  [[nodiscard]] NEARKIN_KERNEL static Lanes load(const void* place) {
    Native lanes;
    std::memcpy(&lanes, place, sizeof lanes);
    return Lanes{lanes};
  }
  NEARKIN_KERNEL void store(void* place) const {
    const Native lanes = native;
    std::memcpy(place, &lanes, sizeof lanes);
  }

  NEARKIN_KERNEL friend Lanes operator+(const Lanes& a, const Lanes& b) {
    return Lanes{a.native + b.native};
  }
  NEARKIN_KERNEL friend Lanes operator-(const Lanes& a, const Lanes& b) {
    return Lanes{a.native - b.native};
  }
  NEARKIN_KERNEL friend Lanes operator*(const Lanes& a, const Lanes& b) {
    return Lanes{a.native * b.native};
  }
  NEARKIN_KERNEL void operator+=(const Lanes& other) { native += other.native; }

  NEARKIN_KERNEL friend Lanes abs(const Lanes& a) {
    if constexpr (std::is_integral_v<T>) {
      return max(a, Lanes{} - a);
    } else {
      return Lanes{reinterpret_cast<Native>(reinterpret_cast<Bits>(a.native) & (~Bit{} >> 1U))};
    }
  }
  NEARKIN_KERNEL friend Lanes max(const Lanes& a, const Lanes& b) {
    Lanes result;
    Isa::max(a.native, b.native, result.native);
    return result;
  }
  NEARKIN_KERNEL friend Lanes min(const Lanes& a, const Lanes& b) {
    Lanes result;
    Isa::min(a.native, b.native, result.native);
    return result;
  }

  /// Bit i is set if lane i of `a` is at least that of `b`.
  NEARKIN_KERNEL friend unsigned at_least(const Lanes& a, const Lanes& b) {
    return Isa::at_least(a.native, b.native);
  }

  /// Lane i takes the value of lane `i ^ Flip`.
  template <std::size_t Flip>
  [[nodiscard]] NEARKIN_KERNEL Lanes swapped() const {
    return shuffle<Flip, 0, 1>(*this, std::make_index_sequence<size>{});
  }

  /// Lane i is `other`'s if `i & Choice`, and otherwise this one's.
  template <std::size_t Choice>
  [[nodiscard]] NEARKIN_KERNEL Lanes blended(const Lanes& other) const {
    return shuffle<0, Choice, 1>(other, std::make_index_sequence<size>{});
  }

  /// The even lanes of this one, and then those of `other`.
  [[nodiscard]] NEARKIN_KERNEL Lanes evens(const Lanes& other) const {
    return shuffle<0, 0, 2>(other, std::make_index_sequence<size>{});
  }

  /// Of all the lanes.
  [[nodiscard]] NEARKIN_KERNEL T sum() const {
    return fold([](const Lanes& a, const Lanes& b) NEARKIN_KERNEL { return a + b; });
  }
  [[nodiscard]] NEARKIN_KERNEL T largest() const {
    return fold([](const Lanes& a, const Lanes& b) NEARKIN_KERNEL { return max(a, b); });
  }

 private:
  template <std::size_t Flip = size / 2, class Combine>
  [[nodiscard]] NEARKIN_KERNEL T fold(Combine combine) const {
    if constexpr (Flip == 0) {
      return native[0];
    } else {
      return combine(*this, swapped<Flip>()).template fold<Flip / 2>(combine);
    }
  }

  template <std::size_t Flip, std::size_t Choice, std::size_t Step, std::size_t... Lane>
  [[nodiscard]] NEARKIN_KERNEL Lanes shuffle(const Lanes& other,
                                             std::index_sequence<Lane...> /*lanes*/) const {
#ifdef __clang__
    return Lanes{__builtin_shufflevector(
        native, other.native, ((Lane ^ Flip) * Step + ((Lane & Choice) != 0 ? size : 0))...)};
#else
    return Lanes{__builtin_shuffle(
        native, other.native, Bits{((Lane ^ Flip) * Step + ((Lane & Choice) != 0 ? size : 0))...})};
#endif
  }
};

}  // namespace nearkin::detail
