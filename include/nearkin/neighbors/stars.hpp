#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "nearkin/core/buffer.hpp"
#include "nearkin/core/execution.hpp"
#include "nearkin/core/lanes.hpp"

namespace nearkin::detail {

/// Values that are small whole numbers of some unit: events, stars or half stars. A panel of them
/// takes a quarter of the memory, and a register holds more sums, which stay exact.
struct Stars {
  /// 1 or ½; or 0 if the values play no part.
  float unit = 0;
  /// How many terms a 16-bit sum can take.
  std::size_t run = std::numeric_limits<std::int16_t>::max();
  /// How many products of two values a byte can take.
  std::size_t byte_run = std::numeric_limits<std::uint8_t>::max();
};

/// Empty unless the values fit. `degree` is the highest power of them in a term.
[[nodiscard]] inline std::optional<Stars> as_stars(std::span<const float> values, int degree) {
  using Floats = Lanes<float, Portable>;
  using Wholes = Vector<std::int32_t, Portable::bytes>;
  constexpr float most_halves = 127;
  constexpr std::size_t block = 256;
  Floats largest;
  Wholes low_bits{};
  std::array<float, block> last_block{};
  for (std::size_t first = 0; first < values.size(); first += block) {
    const float* from = values.data() + first;
    if (values.size() - first < block) {
      std::copy(from, values.data() + values.size(), last_block.begin());
      from = last_block.data();
    }
    Floats error;
    for (std::size_t at = 0; at < block; at += Floats::size) {
      const Floats halves = Floats::load(from + at) * Floats{2};
      const Floats held = min(max(halves, Floats{}), Floats{most_halves});
      const auto whole = __builtin_convertvector(held.native, Wholes);
      error += abs(halves - Floats{__builtin_convertvector(whole, Floats::Native)});
      largest = max(largest, held);
      low_bits |= whole;
    }
    if (!(error.sum() <= 0)) return std::nullopt;
  }

  const bool has_halves = ((low_bits[0] | low_bits[1] | low_bits[2] | low_bits[3]) & 1) != 0;
  const double most = std::max(1.0, largest.largest() / (has_halves ? 1.0 : 2.0));
  // A term is at most |x|^degree + |y|^degree. Shorter runs than this lose to floats.
  constexpr double shortest_run = 12;
  const double run = std::numeric_limits<std::int16_t>::max() / (2 * std::pow(most, degree));
  if (run < shortest_run) return std::nullopt;
  return Stars{has_halves ? 0.5F : 1, static_cast<std::size_t>(run),
               static_cast<std::size_t>(std::numeric_limits<std::uint8_t>::max() / (most * most))};
}

/// Each value as a number of units.
[[nodiscard]] inline Buffer<std::int16_t> in_units(std::span<const float> values, Stars stars,
                                                   const Execution& execution) {
  constexpr std::size_t block = 16;
  Buffer<std::int16_t> units(values.size());
  const float per_unit = stars.unit > 0 ? 1 / stars.unit : 0;
  parallel_chunks(
      execution, "preparing vectors", values.size(), 1U << 18U,
      [per_unit, from = values.data(), to = units.data()](std::size_t at, std::size_t last) {
        const auto convert = [=](std::size_t entry) {
          to[entry] = static_cast<std::int16_t>(from[entry] * per_unit);
        };
        for (; at + block <= last; at += block) {
          for (std::size_t lane = 0; lane < block; ++lane) convert(at + lane);
        }
        for (; at < last; ++at) convert(at);
      });
  return units;
}

}  // namespace nearkin::detail
