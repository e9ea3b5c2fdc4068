#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "nearkin/core/error.hpp"

namespace nearkin {

/// A path through the vector kernels. Across paths, results agree to rounding.
enum class Simd : std::uint8_t {
  best,      ///< The widest that the processor has.
  avx512,    ///< AVX-512 F, DQ, BW and VL.
  avx2,      ///< AVX2, FMA and BMI2.
  portable,  ///< 128-bit vectors: SSE2, NEON, or whatever the compiler's target has.
};

[[nodiscard]] constexpr std::string_view name(Simd simd) {
  constexpr std::array<std::string_view, 4> names{"best", "avx512", "avx2", "portable"};
  return names[static_cast<std::size_t>(simd)];
}

/// Whether this processor can run the path.
[[nodiscard]] inline bool is_supported(Simd simd) {
  if (simd == Simd::best || simd == Simd::portable) return true;
#ifdef __x86_64__
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2"))
    return false;
  return simd == Simd::avx2 ||
         (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
          __builtin_cpu_supports("avx512vl"));
#else
  return false;
#endif
}

/// The path that `simd` stands for here. Throws `InvalidArgument` if the processor lacks it.
[[nodiscard]] inline Simd resolve(Simd simd) {
  detail::require(is_supported(simd), "simd", name(simd), "a path that this processor has");
  if (simd != Simd::best) return simd;
  if (is_supported(Simd::avx512)) return Simd::avx512;
  return is_supported(Simd::avx2) ? Simd::avx2 : Simd::portable;
}

}  // namespace nearkin
