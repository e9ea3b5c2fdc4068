#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "nearkin/core/execution.hpp"
#include "nearkin/core/lanes.hpp"
#include "nearkin/data/ratings.hpp"
#include "nearkin/models/factorization/factors.hpp"
#include "nearkin/models/ridge_system.hpp"

namespace nearkin::detail {

/// Finds the best factors and bias for one user, or item, given the other side's: a ridge
/// regression, in O(ratings · factors²), and less for few ratings.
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
        system_{unknowns_},
        solution_(width_) {}

  /// Writes the factors and returns the bias. There must be a rating.
  [[nodiscard]] float solve(const VectorView& ratings, std::span<float> result) {
    const FactorizationSettings& settings = factors_->settings;
    const Biases& biases = factors_->biases;
    const Penalties penalties{
        static_cast<float>(factors_->deviation *
                           (settings.reg * static_cast<double>(ratings.size()) + settings.ridge)),
        static_cast<float>(axis_ == Axis::users ? biases.reg_user : biases.reg_item)};
    // That form divides by the penalties, and would lose digits to small ones.
    constexpr double least_penalty = 0.01;
    const bool is_short = ratings.size() <= std::min(panel_rows, unknowns_ * 2 / 3) &&
                          penalties.factor > least_penalty * factors_->deviation &&
                          penalties.bias > least_penalty;
    dispatch(simd_, [&]<class Isa>(Isa) NEARKIN_KERNEL {
      if (is_short) {
        relate_ratings<Isa>(ratings, penalties);
      } else {
        relate_unknowns<Isa>(ratings, penalties);
      }
      const std::span<const float> found =
          system_.solve<Isa>(is_short ? ratings.size() : unknowns_, 0);
      if (is_short) {
        combine_rows<Isa>(found, penalties);
      } else {
        std::copy(found.begin(), found.end(), solution_.begin());
      }
    });
    if (!is_bounded({solution_.data(), unknowns_})) refuse_divergence(settings);
    std::copy_n(solution_.begin(), result.size(), result.begin());
    return solution_[unknowns_ - 1];
  }

 private:
  /// The panel stays in the first-level cache while every tile of the system reads it.
  static constexpr std::size_t panel_rows = 64;

  struct Penalties {
    float factor;
    float bias;
  };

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

  /// The normal equations, in the tiles that reach the diagonal or lie above it.
  template <class Isa>
  NEARKIN_KERNEL void relate_unknowns(const VectorView& ratings, Penalties penalties) {
    using Floats = Lanes<float, Isa>;
    for (std::size_t first = 0; first < ratings.size(); first += panel_rows) {
      const std::size_t rows = std::min(panel_rows, ratings.size() - first);
      gather<Isa>(ratings, first, rows);
      for (std::size_t top = 0; top < unknowns_; top += band_rows) {
        for (std::size_t left = top - top % Floats::size; left <= unknowns_; left += Floats::size) {
          multiply_tile<Isa>(panel_.data(), panel_.data() + rows * width_, width_, top, left,
                             [&](std::size_t at, const Floats& sums) NEARKIN_KERNEL {
                               float* const place = system_.row(top + at) + left;
                               (first == 0 ? sums : Floats::load(place) + sums).store(place);
                             });
        }
      }
    }
    for (std::size_t at = 0; at < unknowns_; ++at) {
      system_.row(at)[at] += at + 1 < unknowns_ ? penalties.factor : penalties.bias;
    }
  }

  /// The same regression with one unknown for each rating: (I + X P⁻¹ X') a = y, for rows X and
  /// penalties P.
  template <class Isa>
  NEARKIN_KERNEL void relate_ratings(const VectorView& ratings, Penalties penalties) {
    const std::size_t count = ratings.size();
    gather<Isa>(ratings, 0, count);
    const auto factors_at = [&](std::size_t at) NEARKIN_KERNEL {
      return factors_->of(other(axis_), ratings.indices[at]).data();
    };
    const Penalties inverse{1 / penalties.factor, 1 / penalties.bias};
    for (std::size_t at = 0; at < count; ++at) {
      float* const row = system_.row(at);
      for (std::size_t across = at; across < count; ++across) {
        row[across] = factor_product<Isa>(factors_at(at), factors_at(across), factors_->stride()) *
                          inverse.factor +
                      inverse.bias;
      }
      row[at] += 1;
      row[count] = panel_[at * width_ + unknowns_];
    }
  }

  /// P⁻¹ X' a.
  template <class Isa>
  NEARKIN_KERNEL void combine_rows(std::span<const float> weights, Penalties penalties) {
    using Floats = Lanes<float, Isa>;
    for (std::size_t left = 0; left < unknowns_; left += Floats::size) {
      Floats sum;
      for (std::size_t at = 0; at < weights.size(); ++at) {
        sum += Floats{weights[at]} * Floats::load(&panel_[at * width_ + left]);
      }
      (sum * Floats{1 / penalties.factor}).store(&solution_[left]);
    }
    solution_[unknowns_ - 1] *= penalties.factor / penalties.bias;
  }

  const Factors* factors_;
  Axis axis_;
  Simd simd_;
  std::size_t unknowns_;
  std::size_t width_;
  Buffer<float> panel_;
  RidgeSystem system_;
  Buffer<float> solution_;
};

/// Each epoch solves every item and then every user, so folding in a known user's ratings gives
/// that user's factors.
inline void alternate_least_squares(const Ratings& ratings, Factors& factors,
                                    const Execution& execution) {
  const Simd simd = resolve(execution.simd);
  const std::size_t steps = 2 * static_cast<std::size_t>(factors.settings.epochs);
  for (std::size_t step = 0; step < steps; ++step) {
    const Axis axis = step % 2 == 0 ? Axis::items : Axis::users;
    const SparseRows& rows = ratings.by(axis);
    std::vector<float>& biases = axis == Axis::users ? factors.biases.users : factors.biases.items;
    parallel_chunks(as_step(execution, step, steps), "factorizing", rows.rows(),
                    rows_per_task(rows, 4000), [&](std::size_t first, std::size_t last) {
                      RowRegression regression{factors, axis, simd};
                      for (auto row = static_cast<Index>(first); row < last; ++row) {
                        if (rows.degree(row) == 0) continue;
                        biases[row] = regression.solve(rows[row], factors.of(axis, row));
                      }
                    });
  }
}

}  // namespace nearkin::detail
