#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>

#include "nearkin/core/buffer.hpp"
#include "nearkin/core/lanes.hpp"

namespace nearkin::detail {

/// So many rows of a system are worked on together, with one register each.
inline constexpr std::size_t band_rows = 8;

/// Calls `take(at, sums)` for each row in a tile of X'X: a band of rows from `top`, and a register
/// of columns from `left`. X is the rows of this width from `first` to `last`.
template <class Isa, class Take>
NEARKIN_KERNEL inline void multiply_tile(const float* first, const float* last, std::size_t width,
                                         std::size_t top, std::size_t left, Take take) {
  using Floats = Lanes<float, Isa>;
  std::array<Floats, band_rows> sums;
  for (const float* row = first; row != last; row += width) {
    const Floats across = Floats::load(row + left);
#pragma GCC unroll 8
    for (std::size_t at = 0; at < band_rows; ++at) sums[at] += Floats{row[top + at]} * across;
  }
#pragma GCC unroll 8
  for (std::size_t at = 0; at < band_rows; ++at) take(at, sums[at]);
}

/// Solves (G + λI) w = g by Cholesky, for any number of λ, in n³/6 multiply-adds each.
///
/// Row r holds G's entries from column r on, and then g's in column n. Whatever else a row holds
/// is ignored, as long as it is finite.
class RidgeSystem {
 public:
  /// For systems of up to `most` unknowns.
  explicit RidgeSystem(std::size_t most)
      : width_{width_for(most)},
        gram_(width_ * width_, 0),
        factor_(width_ * width_, 0),
        inverse_roots_(width_, 0),
        solution_(width_, 0) {}

  [[nodiscard]] static double bytes_for(std::size_t most) {
    return 2 * sizeof(float) * std::pow(static_cast<double>(width_for(most)), 2);
  }

  /// It has room up to the next multiple of 16 columns.
  [[nodiscard]] float* row(std::size_t at) { return gram_.data() + at * width_; }

  /// The result lasts until the next call. It is not finite if λ is 0 and G is singular.
  template <class Isa>
  [[nodiscard]] NEARKIN_KERNEL std::span<const float> solve(std::size_t unknowns, float lambda) {
    for (std::size_t top = 0; top < unknowns; top += band_rows) {
      subtract_rows_above<Isa>(top, unknowns);
      finish_band<Isa>(top, unknowns, factor_corner(top, unknowns, lambda));
    }
    std::fill(solution_.begin(), solution_.end(), 0.0F);
    solution_[unknowns] = -1;  // This brings g into the rows' products.
    for (std::size_t bands = (unknowns + band_rows - 1) / band_rows; bands-- > 0;) {
      substitute<Isa>(bands * band_rows, unknowns);
    }
    return {solution_.data(), unknowns};
  }

 private:
  using Corner = std::array<std::array<float, band_rows>, band_rows>;

  /// An odd number of cache lines, so that the rows of a column do not evict one another.
  static std::size_t width_for(std::size_t most) { return ((most / 16 + 1) | 1U) * 16; }

  template <class Isa>
  NEARKIN_KERNEL void subtract_rows_above(std::size_t top, std::size_t unknowns) {
    using Floats = Lanes<float, Isa>;
    const std::size_t width = width_;
    const float* const given = row(top);
    float* const own = factor_.data() + top * width;
    for (std::size_t left = top - top % Floats::size; left <= unknowns; left += Floats::size) {
      multiply_tile<Isa>(
          factor_.data(), own, width, top, left,
          [&](std::size_t at, const Floats& sums) NEARKIN_KERNEL {
            (Floats::load(given + at * width + left) - sums).store(own + at * width + left);
          });
    }
  }

  /// The factor of the band's square on the diagonal. Rows past the last unknown become 0.
  [[nodiscard]] NEARKIN_KERNEL Corner factor_corner(std::size_t top, std::size_t unknowns,
                                                    float lambda) {
    Corner corner;
#pragma GCC unroll 8
    for (std::size_t at = 0; at < band_rows; ++at) {
      std::copy_n(factor_.data() + (top + at) * width_ + top, band_rows, corner[at].begin());
#pragma GCC unroll 8
      for (std::size_t above = 0; above < at; ++above) {
#pragma GCC unroll 8
        for (std::size_t column = at; column < band_rows; ++column) {
          corner[at][column] -= corner[above][at] * corner[above][column];
        }
      }
      // Only rounding can take a pivot below λ.
      const float pivot = std::max(corner[at][at], 0.0F) + lambda;
      const float inverse = top + at < unknowns ? 1 / std::sqrt(pivot) : 0;
      inverse_roots_[top + at] = inverse;
#pragma GCC unroll 8
      for (std::size_t column = at + 1; column < band_rows; ++column) corner[at][column] *= inverse;
    }
    return corner;
  }

  template <class Isa>
  NEARKIN_KERNEL void finish_band(std::size_t top, std::size_t unknowns, const Corner& corner) {
    using Floats = Lanes<float, Isa>;
    const std::size_t width = width_;
    const float* const inverses = inverse_roots_.data() + top;
    float* const own = factor_.data() + top * width;
    for (std::size_t left = top - top % Floats::size; left <= unknowns; left += Floats::size) {
      std::array<Floats, band_rows> rows;
#pragma GCC unroll 8
      for (std::size_t at = 0; at < band_rows; ++at) {
        Floats rest = Floats::load(own + at * width + left);
#pragma GCC unroll 8
        for (std::size_t above = 0; above < at; ++above) {
          rest = rest - Floats{corner[above][at]} * rows[above];
        }
        rows[at] = rest * Floats{inverses[at]};
        rows[at].store(own + at * width + left);
      }
    }
  }

  /// The band's unknowns, given those below it. Its own are still 0, so they add nothing.
  template <class Isa>
  NEARKIN_KERNEL void substitute(std::size_t top, std::size_t unknowns) {
    using Floats = Lanes<float, Isa>;
    const std::size_t width = width_;
    const float* const own = factor_.data() + top * width;
    float* const solution = solution_.data();
    std::array<Floats, band_rows> sums;
    for (std::size_t left = top - top % Floats::size; left <= unknowns; left += Floats::size) {
      const Floats known = Floats::load(solution + left);
#pragma GCC unroll 8
      for (std::size_t at = 0; at < band_rows; ++at) {
        sums[at] += Floats::load(own + at * width + left) * known;
      }
    }
    std::array<float, band_rows> found{};
#pragma GCC unroll 8
    for (std::size_t step = 1; step <= band_rows; ++step) {
      const std::size_t at = band_rows - step;
      float sum = sums[at].sum();
#pragma GCC unroll 8
      for (std::size_t below = band_rows - 1; below > at; --below) {
        sum += own[at * width + top + below] * found[below];
      }
      found[at] = -sum * inverse_roots_[top + at];
    }
    std::copy_n(found.begin(), std::min(band_rows, unknowns - top), solution + top);
  }

  std::size_t width_;
  Buffer<float> gram_;
  Buffer<float> factor_;
  Buffer<float> inverse_roots_;
  Buffer<float> solution_;
};

}  // namespace nearkin::detail
