#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "nearkin/core/execution.hpp"
#include "nearkin/core/lanes.hpp"
#include "nearkin/data/ratings.hpp"
#include "nearkin/models/factorization/factors.hpp"

namespace nearkin::detail {

/// Finds the best factors and bias for one user, or item, given the other side's: a ridge
/// regression, in O(ratings · factors² + factors³).
///
/// Each rating makes a row [q, 1, r − μ − b]. The product of those rows with themselves holds the
/// normal equations, with their right-hand side as the last column.
class RowRegression {
 public:
  RowRegression(const Factors& factors, Axis axis, Simd simd)
      : factors_{&factors},
        axis_{axis},
        simd_{simd},
        unknowns_{factors.count() + 1},
        width_{Factors::padded(unknowns_ + 1)},
        panel_(panel_rows * width_, 0),
        system_(width_ * width_),
        solution_(unknowns_) {}

  /// Writes the factors and returns the bias. There must be a rating.
  [[nodiscard]] float solve(const VectorView& ratings, std::span<float> result) {
    set_penalties(ratings.size());
    const bool is_stable = dispatch(simd_, [&]<class Isa>(Isa) NEARKIN_KERNEL {
      for (std::size_t first = 0; first < ratings.size(); first += panel_rows) {
        const std::size_t rows = std::min(panel_rows, ratings.size() - first);
        gather<Isa>(ratings, first, rows);
        add_products<Isa>(rows);
      }
      return eliminate<Isa>();
    });
    if (is_stable) substitute();
    if (!is_stable || !is_bounded(solution_)) refuse_divergence(factors_->settings);
    std::copy_n(solution_.begin(), result.size(), result.begin());
    return solution_.back();
  }

 private:
  /// The panel stays in the first-level cache while every tile of the system reads it.
  static constexpr std::size_t panel_rows = 64;
  static constexpr std::size_t tile_rows = 8;

  void set_penalties(std::size_t ratings) {
    const FactorizationSettings& settings = factors_->settings;
    const Biases& biases = factors_->biases;
    const auto penalty = static_cast<float>(
        factors_->deviation * (settings.reg * static_cast<double>(ratings) + settings.ridge));
    std::ranges::fill(system_, 0.0F);
    for (std::size_t row = 0; row + 1 < unknowns_; ++row) system_[row * (width_ + 1)] = penalty;
    system_[(unknowns_ - 1) * (width_ + 1)] =
        static_cast<float>(axis_ == Axis::users ? biases.reg_user : biases.reg_item);
  }

  template <class Isa>
  NEARKIN_KERNEL void gather(const VectorView& ratings, std::size_t first, std::size_t rows) {
    using Floats = Lanes<float, Isa>;
    const std::size_t count = factors_->count();
    const double mean = factors_->biases.mean;
    const float* const biases = factors_->biases.of(other(axis_)).data();
    for (std::size_t row = 0; row < rows; ++row) {
      const Index index = ratings.indices[first + row];
      const float* const from = factors_->of(other(axis_), index).data();
      float* const to = panel_.data() + row * width_;
      for (std::size_t at = 0; at < count; at += Floats::size)
        Floats::load(from + at).store(to + at);
      to[count] = 1;
      to[count + 1] = static_cast<float>(ratings.values[first + row] - mean - biases[index]);
    }
  }

  /// Adds to the tiles that reach the diagonal or lie above it.
  template <class Isa>
  NEARKIN_KERNEL void add_products(std::size_t rows) {
    using Floats = Lanes<float, Isa>;
    const std::size_t width = width_;
    const float* const end = panel_.data() + rows * width;
    for (std::size_t top = 0; top < unknowns_; top += tile_rows) {
      for (std::size_t left = top - top % Floats::size; left <= unknowns_; left += Floats::size) {
        std::array<Floats, tile_rows> sums;
        for (const float* row = panel_.data(); row != end; row += width) {
          const Floats across = Floats::load(row + left);
#pragma GCC unroll 8
          for (std::size_t at = 0; at < tile_rows; ++at) sums[at] += Floats{row[top + at]} * across;
        }
        float* const tile = system_.data() + top * width + left;
#pragma GCC unroll 8
        for (std::size_t at = 0; at < tile_rows; ++at) {
          (Floats::load(tile + at * width) + sums[at]).store(tile + at * width);
        }
      }
    }
  }

  /// Symmetric Gaussian elimination on the upper triangle. False if rounding has made the system
  /// singular.
  template <class Isa>
  NEARKIN_KERNEL bool eliminate() {
    using Floats = Lanes<float, Isa>;
    const std::size_t width = width_;
    const std::size_t unknowns = unknowns_;
    float* const system = system_.data();
    for (std::size_t pivot = 0; pivot < unknowns; ++pivot) {
      const float* const above = system + pivot * width;
      if (above[pivot] <= 0) return false;
      const Floats inverse{1 / above[pivot]};
      for (std::size_t left = pivot - pivot % Floats::size; left <= unknowns;
           left += Floats::size) {
        const Floats scaled = Floats::load(above + left) * inverse;
        const std::size_t last = std::min(unknowns, left + Floats::size);
        for (std::size_t row = pivot + 1; row < last; ++row) {
          float* const place = system + row * width + left;
          (Floats::load(place) - Floats{above[row]} * scaled).store(place);
        }
      }
    }
    return true;
  }

  void substitute() {
    for (std::size_t row = 0; row < unknowns_; ++row) {
      solution_[row] = system_[row * width_ + unknowns_];
    }
    for (std::size_t column = unknowns_; column-- > 0;) {
      const float value = solution_[column] /= system_[column * (width_ + 1)];
      for (std::size_t row = 0; row < column; ++row) {
        solution_[row] -= value * system_[row * width_ + column];
      }
    }
  }

  const Factors* factors_;
  Axis axis_;
  Simd simd_;
  std::size_t unknowns_;
  std::size_t width_;
  Buffer<float> panel_;
  Buffer<float> system_;
  Buffer<float> solution_;
};

/// Each epoch solves every item and then every user, so folding in a known user's ratings gives
/// that user's factors.
inline void alternate_least_squares(const Ratings& ratings, Factors& factors,
                                    const Execution& execution) {
  constexpr std::size_t rows_per_task = 32;
  const Simd simd = resolve(execution.simd);
  const std::size_t steps = 2 * static_cast<std::size_t>(factors.settings.epochs);
  for (std::size_t step = 0; step < steps; ++step) {
    const Axis axis = step % 2 == 0 ? Axis::items : Axis::users;
    const SparseRows& rows = ratings.by(axis);
    std::vector<float>& biases = axis == Axis::users ? factors.biases.users : factors.biases.items;
    parallel_chunks(as_step(execution, step, steps), "factorizing", rows.rows(), rows_per_task,
                    [&](std::size_t first, std::size_t last) {
                      RowRegression regression{factors, axis, simd};
                      for (auto row = static_cast<Index>(first); row < last; ++row) {
                        if (rows.degree(row) == 0) continue;
                        biases[row] = regression.solve(rows[row], factors.of(axis, row));
                      }
                    });
  }
}

}  // namespace nearkin::detail
