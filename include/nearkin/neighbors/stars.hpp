#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "nearkin/core/execution.hpp"
#include "nearkin/neighbors/scorer.hpp"

namespace nearkin::detail {

/// A scorer's values as small whole numbers: events, stars or half stars. A panel of them takes a
/// quarter of the memory, and a register holds twice as many sums, which stay exact.
struct Stars {
  /// Twice each value, in the order of the rows.
  Buffer<std::int16_t> halves{};
  /// How many terms a 16-bit sum can take.
  std::size_t run = 0;
};

/// Empty unless the values fit. `degree` is the highest power of them in a term, and is empty if
/// they play no part.
[[nodiscard]] inline std::optional<Stars> as_stars(const Scorer& scorer, std::optional<int> degree,
                                                   const Execution& execution) {
  constexpr int most_halves = 127;
  constexpr std::size_t chunk = 1U << 18U;
  const std::span<const float> values = scorer.prepared_entries();
  Stars stars{Buffer<std::int16_t>(values.size())};
  std::vector<int> largest(1 + values.size() / chunk);
  const auto convert = [&](std::size_t first, std::size_t last) {
    int found = 0;
    for (std::size_t at = first; at < last && found <= most_halves; ++at) {
      const float doubled = degree ? 2 * values[at] : 0;
      const int whole = doubled >= 0 && doubled <= most_halves ? static_cast<int>(doubled) : -1;
      stars.halves[at] = static_cast<std::int16_t>(whole);
      const bool fits = whole >= 0 && static_cast<float>(whole) >= doubled;
      found = std::max(found, fits ? whole : std::numeric_limits<int>::max());
    }
    largest[first / chunk] = found;
  };
  parallel_chunks(execution, "preparing vectors", values.size(), chunk, convert);

  const double most = std::max(1, *std::max_element(largest.begin(), largest.end()));
  // A term is at most |x|^degree + |y|^degree. Shorter runs than this lose to floats.
  constexpr double shortest_run = 12;
  const double run =
      std::numeric_limits<std::int16_t>::max() / (2 * std::pow(most, degree.value_or(0)));
  if (most > most_halves || run < shortest_run) return std::nullopt;
  stars.run = static_cast<std::size_t>(run);
  return stars;
}

}  // namespace nearkin::detail
