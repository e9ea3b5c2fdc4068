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

template <class Sums>
concept IntegerSums =
    std::same_as<ScalarOf<Sums>, float> && Sums::degrees.size() == field_count<Sums>;

template <IntegerSums Sums>
inline constexpr int highest_degree = *std::max_element(Sums::degrees.begin(), Sums::degrees.end());

/// The sums of one source with each row of a panel: field by field, then row by row.
template <class Sums>
using PanelSums = std::array<std::array<ScalarOf<Sums>, widest_panel>, field_count<Sums>>;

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
              lanes.store(&(*results)[field][first + part * Reals::size]);
            });
      }
    }
  });
}

/// Where a row's byte lies among a column's 64. Each 16-bit lane of a register holds two rows, so
/// that a mask and a shift give two registers of consecutive rows.
[[nodiscard]] constexpr std::size_t byte_of_row(std::size_t row, std::size_t register_bytes) {
  const std::size_t lanes = register_bytes / 2;
  return row / register_bytes * register_bytes + row % lanes * 2 + row / lanes % 2;
}

/// A source whose values are in halves, and a run of terms that 16 bits can hold.
struct StarSource {
  const Index* columns;
  const std::int16_t* halves;
  std::size_t count;
  std::size_t run;
};

template <IntegerSums Sums, class Isa>
NEARKIN_KERNEL inline void sum_star_run(StarSource source, const std::uint8_t* values,
                                        const std::uint8_t* present, std::int16_t* results) {
  using Shorts = Lanes<std::int16_t, Isa>;
  constexpr std::size_t parts =
      std::clamp<std::size_t>(registers_at_once<Sums, Isa>, 2, widest_panel / Shorts::size);
  const auto rows_of = [](const std::uint8_t* bytes, std::size_t part) NEARKIN_KERNEL {
    const Shorts pairs = Shorts::load(bytes + part / 2 * Isa::bytes);
    return part % 2 == 0 ? Shorts{pairs.native & 0xFF} : Shorts{pairs.native >> 8};
  };
  for (std::size_t first = 0; first < widest_panel; first += parts * Shorts::size) {
    std::array<typename SumsFamily<Sums>::template With<Shorts>, parts> sums{};
    for (std::size_t entry = 0; entry < source.count; ++entry) {
      const Shorts x{source.halves[entry]};
      const std::size_t place = source.columns[entry] * widest_panel + first;
#pragma GCC unroll 8
      for (std::size_t part = 0; part < parts; ++part) {
        sums[part].add(x, rows_of(values + place, part), rows_of(present + place, part));
      }
    }
#pragma GCC unroll 8
    for (std::size_t part = 0; part < parts; ++part) {
      for_each_field<field_count<Sums>>(
          sums[part], [&](std::size_t field, const Shorts& lanes) NEARKIN_KERNEL {
            lanes.store(results + field * widest_panel + first + part * Shorts::size);
          });
    }
  }
}

/// The same sums as `sum_floats`, from a panel of bytes that is `widest_panel` wide.
template <IntegerSums Sums>
void sum_stars(Simd simd, StarSource source, const std::uint8_t* values,
               const std::uint8_t* present, PanelSums<Sums>* results) {
  dispatch(simd, [=]<class Isa>(Isa) NEARKIN_KERNEL {
    *results = {};
    for (std::size_t first = 0; first < source.count; first += source.run) {
      // NOLINTNEXTLINE(*-member-init): filled by the next line
      alignas(64) std::array<std::int16_t, field_count<Sums> * widest_panel> run;
      sum_star_run<Sums, Isa>({source.columns + first, source.halves + first,
                               std::min(source.run, source.count - first), source.run},
                              values, present, run.data());
      for (std::size_t field = 0; field < field_count<Sums>; ++field) {
        const float unit = 1.0F / static_cast<float>(1 << Sums::degrees[field]);
        for (std::size_t row = 0; row < widest_panel; ++row) {
          (*results)[field][row] += unit * static_cast<float>(run[field * widest_panel + row]);
        }
      }
    }
  });
}

}  // namespace nearkin::detail
