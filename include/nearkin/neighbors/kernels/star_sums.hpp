#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include "nearkin/neighbors/kernels/panel_sums.hpp"
#include "nearkin/neighbors/stars.hpp"

// The same sums as `sum_floats`, from a panel of bytes that is `widest_panel` wide.
namespace nearkin::detail {

template <class Sums>
concept IntegerSums =
    std::same_as<ScalarOf<Sums>, float> && Sums::degrees.size() == field_count<Sums>;

template <IntegerSums Sums>
inline constexpr int highest_degree = *std::max_element(Sums::degrees.begin(), Sums::degrees.end());

/// Each term is the source's value, or 1, times one byte of the panel. So the two bytes of a 16-bit
/// lane can be multiplied and added as one number, for as long as the low one does not carry.
template <class Sums>
concept LinearSums =
    std::same_as<Sums, Dot> || std::same_as<Sums, Overlap> || std::same_as<Sums, CountedDot>;

/// Where a row's byte lies among a column's 64. Each 16-bit lane of a register holds two rows, so
/// that a mask and a shift give two registers of consecutive rows.
[[nodiscard]] constexpr std::size_t byte_of_row(std::size_t row, std::size_t register_bytes) {
  const std::size_t lanes = register_bytes / 2;
  return row / register_bytes * register_bytes + row % lanes * 2 + row / lanes % 2;
}

/// A source's entries, in units, and the panel to multiply them by.
struct StarTerms {
  const Index* columns;
  const std::int16_t* units;
  std::size_t count;
  const std::uint8_t* values;
  const std::uint8_t* present;
};

/// `terms` are no more than a 16-bit sum can take.
template <IntegerSums Sums, class Isa>
NEARKIN_KERNEL inline void sum_in_shorts(StarTerms terms, std::int16_t* results) {
  using Shorts = Lanes<std::int16_t, Isa>;
  constexpr std::size_t parts =
      std::clamp<std::size_t>(registers_at_once<Sums, Isa>, 2, widest_panel / Shorts::size);
  const auto rows_of = [](const std::uint8_t* bytes, std::size_t part) NEARKIN_KERNEL {
    const Shorts pairs = Shorts::load(bytes + part / 2 * Isa::bytes);
    return part % 2 == 0 ? Shorts{pairs.native & 0xFF} : Shorts{pairs.native >> 8};
  };
  for (std::size_t first = 0; first < widest_panel; first += parts * Shorts::size) {
    std::array<typename SumsFamily<Sums>::template With<Shorts>, parts> sums{};
    for (std::size_t entry = 0; entry < terms.count; ++entry) {
      const Shorts x{terms.units[entry]};
      const std::size_t place = terms.columns[entry] * widest_panel + first;
#pragma GCC unroll 8
      for (std::size_t part = 0; part < parts; ++part) {
        sums[part].add(x, rows_of(terms.values + place, part),
                       rows_of(terms.present + place, part));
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

/// The same, where a byte can take `Group` terms. The bytes are parted only after each group.
template <LinearSums Sums, class Isa, std::size_t Group>
NEARKIN_KERNEL inline void sum_in_bytes(StarTerms terms, std::int16_t* results) {
  using Pairs = Lanes<std::uint16_t, Isa>;
  constexpr std::size_t fields = field_count<Sums>;
  constexpr std::size_t parts = std::min(4 / fields, widest_panel / Isa::bytes);
  for (std::size_t first = 0; first < widest_panel; first += parts * Isa::bytes) {
    std::array<Pairs, parts * fields> both{};
    std::array<Pairs, parts * fields> high{};
    const auto add_group = [&](std::size_t start, std::size_t count) NEARKIN_KERNEL {
      std::array<typename SumsFamily<Sums>::template With<Pairs>, parts> sums{};
#pragma GCC unroll 8
      for (std::size_t step = 0; step < count; ++step) {
        const Pairs x{static_cast<std::uint16_t>(terms.units[start + step])};
        const std::size_t place = terms.columns[start + step] * widest_panel + first;
#pragma GCC unroll 4
        for (std::size_t part = 0; part < parts; ++part) {
          sums[part].add(x, Pairs::load(terms.values + place + part * Isa::bytes),
                         Pairs::load(terms.present + place + part * Isa::bytes));
        }
      }
#pragma GCC unroll 4
      for (std::size_t part = 0; part < parts; ++part) {
        for_each_field<fields>(sums[part], [&](std::size_t field, const Pairs& sum) NEARKIN_KERNEL {
          both[field * parts + part] += sum;
          high[field * parts + part] += Pairs{sum.native >> 8U};
        });
      }
    };
    std::size_t entry = 0;
    for (; entry + Group <= terms.count; entry += Group) add_group(entry, Group);
    add_group(entry, terms.count % Group);
#pragma GCC unroll 4
    for (std::size_t at = 0; at < parts * fields; ++at) {
      std::int16_t* const low =
          results + at / parts * widest_panel + first + at % parts * Isa::bytes;
      (both[at] - Pairs{high[at].native << 8U}).store(low);
      high[at].store(low + Pairs::size);
    }
  }
}

template <IntegerSums Sums, class Isa>
NEARKIN_KERNEL inline void sum_run(StarTerms terms, [[maybe_unused]] std::size_t byte_run,
                                   std::int16_t* results) {
  if constexpr (LinearSums<Sums>) {
    // Five stars allow the first; ten, or five in halves, the second.
    if (byte_run >= 8) return sum_in_bytes<Sums, Isa, 8>(terms, results);
    if (byte_run >= 2) return sum_in_bytes<Sums, Isa, 2>(terms, results);
  }
  sum_in_shorts<Sums, Isa>(terms, results);
}

template <IntegerSums Sums>
void sum_stars(Simd simd, const Stars& stars, const StarTerms& terms, PanelSums<Sums>& results) {
  dispatch(simd, [&]<class Isa>(Isa) NEARKIN_KERNEL {
    for (std::size_t first = 0; first < terms.count; first += stars.run) {
      // NOLINTNEXTLINE(*-member-init): filled by the next line
      alignas(64) std::array<std::int16_t, field_count<Sums> * widest_panel> run;
      sum_run<Sums, Isa>({terms.columns + first, terms.units + first,
                          std::min(stars.run, terms.count - first), terms.values, terms.present},
                         stars.byte_run, run.data());
#pragma GCC unroll 6
      for (std::size_t field = 0; field < field_count<Sums>; ++field) {
        float unit = 1;
        for (int power = 0; power < Sums::degrees[field]; ++power) unit *= stars.unit;
        const auto sum_of = [&, unit](std::size_t row) NEARKIN_KERNEL {
          return unit * static_cast<float>(run[field * widest_panel + row]);
        };
        if (first == 0) {
          for (std::size_t row = 0; row < widest_panel; ++row)
            results[field * widest_panel + row] = sum_of(row);
        } else {
          for (std::size_t row = 0; row < widest_panel; ++row)
            results[field * widest_panel + row] += sum_of(row);
        }
      }
    }
  });
}

}  // namespace nearkin::detail
