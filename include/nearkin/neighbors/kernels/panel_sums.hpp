#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>

#include "nearkin/core/lanes.hpp"
#include "nearkin/data/sparse_rows.hpp"
#include "nearkin/similarity/sums.hpp"

namespace nearkin::detail {

/// How many rows a panel holds. Four registers of sums hide the latency of an addition.
[[nodiscard]] constexpr std::size_t panel_width(Simd simd) {
  return simd == Simd::avx512 ? 64 : 32;
}

inline constexpr std::size_t widest_panel = panel_width(Simd::avx512);

template <class Sums>
inline constexpr std::size_t field_count = sizeof(Sums) / sizeof(typename SumsFamily<Sums>::Scalar);

/// The sums of one source with each row of a panel: field by field, then row by row.
template <class Sums>
using PanelSums =
    std::array<std::array<typename SumsFamily<Sums>::Scalar, widest_panel>, field_count<Sums>>;

/// Multiplies a sparse source by a dense panel. For column c, `values` and `present` each have a
/// panel's width of numbers from c × width on. The sums stay in registers throughout.
template <LaneSums Sums, class Scalar>
void sum_over_panel(Simd simd, const VectorView& source, const Scalar* values,
                    const Scalar* present, PanelSums<Sums>& results) {
  dispatch(simd, [=, &source, &results]<class Isa>(Isa) NEARKIN_KERNEL {
    using Reals = Lanes<Scalar, Isa>;
    using Wide = typename SumsFamily<Sums>::template With<Reals>;
    constexpr std::size_t width = panel_width(Isa::bytes == 64 ? Simd::avx512 : Simd::avx2);
    // As many as leave registers over for the terms: AVX-512 has 32 in all, and the others 16.
    constexpr std::size_t fitting = (Isa::bytes == 64 ? 24 : 10) / field_count<Sums>;
    constexpr std::size_t together =
        std::min(std::bit_floor(std::max<std::size_t>(fitting, 1)), width / Reals::size);
    const Index* const columns = source.indices.data();
    const float* const own = source.values.data();
    const std::size_t count = source.size();

    for (std::size_t first = 0; first < width; first += together * Reals::size) {
      std::array<Wide, together> sums{};
      for (std::size_t entry = 0; entry < count; ++entry) {
        const Reals x{Scalar{own[entry]}};
        const std::size_t place = columns[entry] * width + first;
#pragma GCC unroll 8
        for (std::size_t part = 0; part < together; ++part) {
          sums[part].add(x, Reals::load(values + place + part * Reals::size),
                         Reals::load(present + place + part * Reals::size));
        }
      }
#pragma GCC unroll 8
      for (std::size_t part = 0; part < together; ++part) {
        const Wide done = sums[part];
#pragma GCC unroll 8
        for (std::size_t field = 0; field < field_count<Sums>; ++field) {
          std::memcpy(&results[field][first + part * Reals::size],
                      reinterpret_cast<const char*>(&done) + field * sizeof(Reals), sizeof(Reals));
        }
      }
    }
  });
}

}  // namespace nearkin::detail
