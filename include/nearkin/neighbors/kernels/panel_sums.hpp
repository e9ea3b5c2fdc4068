#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "nearkin/core/lanes.hpp"
#include "nearkin/neighbors/scorer.hpp"
#include "nearkin/similarity/sums.hpp"

// Multiplies a sparse source by a dense panel, with the sums in registers. For column c, a panel's
// `values` and `present` each have a width of numbers from c × width on.
namespace nearkin::detail {

template <class Sums>
using ScalarOf = typename SumsFamily<Sums>::Scalar;

template <class Sums>
inline constexpr std::size_t field_count = sizeof(Sums) / sizeof(ScalarOf<Sums>);

/// The sums of one source with each row of a panel: field by field, then row by row.
template <class Sums>
using PanelSums = std::array<ScalarOf<Sums>, field_count<Sums> * widest_panel>;

/// Four registers of float sums hide the latency of an addition.
[[nodiscard]] constexpr std::size_t float_panel_width(std::size_t register_bytes) {
  return register_bytes == 64 ? 64 : 32;
}

/// How many registers of rows to sum at once, so that some are left for the terms.
template <class Sums, class Isa>
inline constexpr std::size_t registers_at_once =
    std::bit_floor(std::max<std::size_t>((Isa::bytes == 64 ? 24 : 12) / field_count<Sums>, 1));

/// Calls `visit(field, lanes)` on each field. Taking their addresses would force them into memory.
template <std::size_t Fields, class Wide, class Visit>
NEARKIN_KERNEL inline void for_each_field(const Wide& sums, Visit visit) {
  const auto each = [&](const auto&... fields) NEARKIN_KERNEL {
    std::size_t field = 0;
    (visit(field++, fields), ...);
  };
  if constexpr (Fields == 1) {
    const auto& [a] = sums;
    each(a);
  } else if constexpr (Fields == 2) {
    const auto& [a, b] = sums;
    each(a, b);
  } else if constexpr (Fields == 3) {
    const auto& [a, b, c] = sums;
    each(a, b, c);
  } else if constexpr (Fields == 4) {
    const auto& [a, b, c, d] = sums;
    each(a, b, c, d);
  } else if constexpr (Fields == 5) {
    const auto& [a, b, c, d, e] = sums;
    each(a, b, c, d, e);
  } else {
    const auto& [a, b, c, d, e, f] = sums;
    each(a, b, c, d, e, f);
  }
}

template <class Sums>
concept PanelledSums = LaneSums<Sums> && field_count<Sums> <= 6;

template <PanelledSums Sums>
void sum_floats(Simd simd, const VectorView& source, const ScalarOf<Sums>* values,
                const ScalarOf<Sums>* present, PanelSums<Sums>* results) {
  const Index* const columns = source.indices.data();
  const float* const own = source.values.data();
  const std::size_t count = source.size();
  dispatch(simd, [=]<class Isa>(Isa) NEARKIN_KERNEL {
    using Reals = Lanes<ScalarOf<Sums>, Isa>;
    constexpr std::size_t width = float_panel_width(Isa::bytes);
    constexpr std::size_t parts = std::min(registers_at_once<Sums, Isa>, width / Reals::size);
    for (std::size_t first = 0; first < width; first += parts * Reals::size) {
      std::array<typename SumsFamily<Sums>::template With<Reals>, parts> sums{};
      for (std::size_t entry = 0; entry < count; ++entry) {
        const Reals x{ScalarOf<Sums>{own[entry]}};
        const std::size_t place = columns[entry] * width + first;
#pragma GCC unroll 8
        for (std::size_t part = 0; part < parts; ++part) {
          sums[part].add(x, Reals::load(values + place + part * Reals::size),
                         Reals::load(present + place + part * Reals::size));
        }
      }
#pragma GCC unroll 8
      for (std::size_t part = 0; part < parts; ++part) {
        for_each_field<field_count<Sums>>(
            sums[part], [&](std::size_t field, const Reals& lanes) NEARKIN_KERNEL {
              lanes.store(&(*results)[field * widest_panel + first + part * Reals::size]);
            });
      }
    }
  });
}

}  // namespace nearkin::detail
