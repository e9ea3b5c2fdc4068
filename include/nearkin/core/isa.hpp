#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "nearkin/core/simd.hpp"

/// Marks every function and lambda between `dispatch` and the vector operations. Code takes on an
/// instruction set only by being inlined into a function that has it.
#define NEARKIN_KERNEL __attribute__((always_inline))

// The few operations that vector extensions cannot express, or that g++ splits into scalars unless
// it first meets them under their own instruction set. They call the compilers' builtins, because
// <immintrin.h> alone takes half as long to compile as Eigen's sparse module. Vectors pass by
// reference, as a by-value vector is passed differently under each instruction set.
namespace nearkin::detail {

template <class T, std::size_t Bytes>
struct VectorOf {
  using Type [[gnu::vector_size(Bytes)]] = T;
};

template <class T, std::size_t Bytes>
using Vector = typename VectorOf<T, Bytes>::Type;

struct Portable {
  static constexpr std::size_t bytes = 16;
  using Floats = Vector<float, bytes>;
  using Doubles = Vector<double, bytes>;

  template <class Kernel>
  [[gnu::flatten]] static decltype(auto) run(Kernel kernel) {
    return kernel(Portable{});
  }

  template <class T, class Native>
  static void fill(T value, Native& result) {
    result = value - Native{};
  }
  template <class Native>
  static void max(const Native& a, const Native& b, Native& result) {
    result = a > b ? a : b;
  }
  template <class Native>
  static void min(const Native& a, const Native& b, Native& result) {
    result = a < b ? a : b;
  }

  /// Bit i is set if `a[i] >= b[i]`.
  template <class Native>
  static unsigned at_least(const Native& a, const Native& b) {
    const auto holds = a >= b;
#ifdef __x86_64__
    if constexpr (sizeof a[0] == sizeof(float)) {
      return static_cast<unsigned>(__builtin_ia32_movmskps(reinterpret_cast<Floats>(holds)));
    } else {
      return static_cast<unsigned>(__builtin_ia32_movmskpd(reinterpret_cast<Doubles>(holds)));
    }
#else
    unsigned bits = 0;
    for (unsigned lane = 0; lane < bytes / sizeof a[0]; ++lane) {
      bits |= static_cast<unsigned>(holds[lane]) & (1U << lane);
    }
    return bits;
#endif
  }

  /// Plain x86-64 has no instruction for this, and would call a function.
  static std::size_t count_bits(std::uint8_t byte) {
    constexpr std::uint64_t by_nibble = 0x4332'3221'3221'2110;
    return (by_nibble >> (4U * (byte & 15U)) & 15U) + (by_nibble >> (4U * (byte >> 4U)) & 15U);
  }

  /// Writes the chosen lanes side by side, and returns their number. It may overwrite a whole
  /// vector's room.
  static std::size_t compress(const Doubles& values, unsigned chosen, void* place) {
    const std::array<double, 2> lanes{values[0], values[1]};
    std::memcpy(place, lanes.data(), sizeof(double));
    std::memcpy(static_cast<char*>(place) + sizeof(double) * (chosen & 1U), &lanes[1],
                sizeof(double));
    return (chosen + 1) / 2;
  }
};

#ifdef __x86_64__

#define NEARKIN_AVX2 __attribute__((target("avx2,fma,bmi,bmi2,popcnt")))
#define NEARKIN_AVX512 \
  __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,avx2,fma,bmi,bmi2,popcnt")))

/// For each choice of four doubles, the 32-bit lanes that bring them to the front.
alignas(32) inline constexpr auto compressing_orders = [] {
  std::array<std::array<std::int32_t, 8>, 16> orders{};
  for (std::size_t chosen = 0; chosen < orders.size(); ++chosen) {
    std::size_t next = 0;
    for (std::int32_t lane = 0; lane < 8; ++lane) {
      if ((chosen >> (lane / 2) & 1U) != 0) orders[chosen][next++] = lane;
    }
  }
  return orders;
}();

struct Avx2 {
  static constexpr std::size_t bytes = 32;
  using Floats = Vector<float, bytes>;
  using Doubles = Vector<double, bytes>;

  template <class Kernel>
  [[gnu::flatten]] NEARKIN_AVX2 static decltype(auto) run(Kernel kernel) {
    return kernel(Avx2{});
  }

  template <class T, class Native>
  NEARKIN_AVX2 static void fill(T value, Native& result) {
    result = value - Native{};
  }
  template <class Native>
  NEARKIN_AVX2 static void max(const Native& a, const Native& b, Native& result) {
    result = a > b ? a : b;
  }
  template <class Native>
  NEARKIN_AVX2 static void min(const Native& a, const Native& b, Native& result) {
    result = a < b ? a : b;
  }

  NEARKIN_AVX2 static unsigned at_least(const Floats& a, const Floats& b) {
    return static_cast<unsigned>(__builtin_ia32_movmskps256(reinterpret_cast<Floats>(a >= b)));
  }
  NEARKIN_AVX2 static unsigned at_least(const Doubles& a, const Doubles& b) {
    return static_cast<unsigned>(__builtin_ia32_movmskpd256(reinterpret_cast<Doubles>(a >= b)));
  }

  NEARKIN_AVX2 static std::size_t count_bits(std::uint8_t byte) {
    return static_cast<std::size_t>(__builtin_popcount(byte));
  }

  NEARKIN_AVX2 static std::size_t compress(const Doubles& values, unsigned chosen, void* place) {
    Vector<std::int32_t, bytes> order;
    std::memcpy(&order, compressing_orders[chosen].data(), bytes);
    const Floats packed = __builtin_ia32_permvarsf256(reinterpret_cast<Floats>(values), order);
    std::memcpy(place, &packed, bytes);
    return static_cast<std::size_t>(__builtin_popcount(chosen));
  }
};

struct Avx512 {
  static constexpr std::size_t bytes = 64;
  using Floats = Vector<float, bytes>;
  using Doubles = Vector<double, bytes>;

  template <class Kernel>
  [[gnu::flatten]] NEARKIN_AVX512 static decltype(auto) run(Kernel kernel) {
    return kernel(Avx512{});
  }

  template <class T, class Native>
  NEARKIN_AVX512 static void fill(T value, Native& result) {
    result = value - Native{};
  }
  template <class Native>
  NEARKIN_AVX512 static void max(const Native& a, const Native& b, Native& result) {
    result = a > b ? a : b;
  }
  template <class Native>
  NEARKIN_AVX512 static void min(const Native& a, const Native& b, Native& result) {
    result = a < b ? a : b;
  }

  NEARKIN_AVX512 static unsigned at_least(const Floats& a, const Floats& b) {
    return __builtin_ia32_cmpps512_mask(a, b, ordered_at_least, 0xFFFF, current_rounding);
  }
  NEARKIN_AVX512 static unsigned at_least(const Doubles& a, const Doubles& b) {
    return __builtin_ia32_cmppd512_mask(a, b, ordered_at_least, 0xFF, current_rounding);
  }

  NEARKIN_AVX512 static std::size_t count_bits(std::uint8_t byte) { return Avx2::count_bits(byte); }

  NEARKIN_AVX512 static std::size_t compress(const Doubles& values, unsigned chosen, void* place) {
    // In a register, since compressing straight to memory is microcoded on Zen 4.
    const Doubles packed =
        __builtin_ia32_compressdf512_mask(values, values, static_cast<unsigned char>(chosen));
    std::memcpy(place, &packed, bytes);
    return static_cast<std::size_t>(__builtin_popcount(chosen));
  }

 private:
  static constexpr int ordered_at_least = 0x1D;  // _CMP_GE_OQ
  static constexpr int current_rounding = 4;     // _MM_FROUND_CUR_DIRECTION
};

#endif

/// The size of a vector register, on a path that `resolve` gave.
[[nodiscard]] constexpr std::size_t register_bytes(Simd simd) {
  if (simd == Simd::avx512) return 64;
  return simd == Simd::avx2 ? 32 : 16;
}

/// Returns `kernel(isa)`, compiled for a path that `resolve` gave. `kernel` is a generic lambda
/// marked `NEARKIN_KERNEL`.
template <class Kernel>
decltype(auto) dispatch([[maybe_unused]] Simd simd, Kernel kernel) {
#ifdef __x86_64__
  if (simd == Simd::avx512) return Avx512::run(kernel);
  if (simd == Simd::avx2) return Avx2::run(kernel);
#endif
  return Portable::run(kernel);
}

}  // namespace nearkin::detail
