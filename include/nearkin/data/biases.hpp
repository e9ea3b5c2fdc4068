#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "nearkin/core/execution.hpp"
#include "nearkin/core/index.hpp"
#include "nearkin/core/numbers.hpp"
#include "nearkin/data/ratings.hpp"

namespace nearkin {

/// A regularization acts as that many extra ratings with no bias. Unset, it is estimated from the
/// data, as the variance of the noise over the variance of the biases.
struct BiasOptions {
  std::optional<double> reg_user{};
  std::optional<double> reg_item{};

  bool operator==(const BiasOptions&) const = default;
};

/// The baseline μ + b_u + b_i of every rating.
struct Biases {
  double mean = 0;
  double reg_user = 0;
  double reg_item = 0;
  std::vector<float> users{};
  std::vector<float> items{};

  [[nodiscard]] const std::vector<float>& of(Axis axis) const {
    return axis == Axis::users ? users : items;
  }

  /// An unknown bias is 0.
  [[nodiscard]] float at(Axis axis, Index index) const {
    return index < of(axis).size() ? of(axis)[index] : 0;
  }

  /// The bias of a user's, or an item's, vector. One from elsewhere gets what a last sweep would
  /// have given it.
  [[nodiscard]] float of(Axis axis, const VectorView& vector) const {
    if (vector.row != unknown || vector.empty()) return at(axis, vector.row);
    double sum = 0;
    for (std::size_t entry = 0; entry < vector.size(); ++entry) {
      sum += vector.values[entry] - mean - at(other(axis), vector.indices[entry]);
    }
    const double reg = axis == Axis::users ? reg_user : reg_item;
    return static_cast<float>(sum / (reg + static_cast<double>(vector.size())));
  }
};

namespace detail {

/// The users' or the items' half of the bias solver.
class BiasSide {
 public:
  BiasSide(const SparseRows& rows, double mean, std::optional<double> reg)
      : rows_{&rows},
        fixed_{reg.has_value()},
        reg_{reg.value_or(first_reg)},
        deviations_(rows.rows()),
        across_(rows.rows()),
        biases_(rows.rows()),
        order_{by_length_in_blocks(rows)} {
    for (Index row = 0; row < rows.rows(); ++row) {
      for (const float value : rows[row].values) deviations_[row] += value - mean;
    }
  }

  /// Sets each bias to its best value, given the other side's.
  void sweep(const BiasSide& other_side, const Execution& execution) {
    parallel_chunks(execution, "fitting the baseline", biases_.size(),
                    rows_per_task(*rows_, entries_worth_a_thread),
                    [&](std::size_t first, std::size_t last) {
                      for (std::size_t at = first; at < last; ++at)
                        solve(order_[at], other_side.biases_.data());
                    });
  }

  /// Sums over this side, from which the variances follow with no pass over the ratings.
  struct Moments {
    double squares = 0;    ///< Σ b²
    double freedom = 0;    ///< Σ n / (n + reg): how many biases the data determine
    double explained = 0;  ///< Σ over ratings of 2·b·(r − μ) − b²
    double crossed = 0;    ///< Σ over ratings of b_u·b_i, as of this side's last sweep
  };

  [[nodiscard]] Moments moments() const {
    Moments sums;
    for (Index row = 0; row < rows_->rows(); ++row) {
      const auto count = static_cast<double>(rows_->degree(row));
      if (count == 0) continue;
      const double bias = biases_[row];
      sums.squares += bias * bias;
      sums.freedom += count / (count + reg_);
      sums.explained += bias * (2 * deviations_[row] - count * bias);
      sums.crossed += bias * across_[row];
    }
    return sums;
  }

  /// MacKay's fixed-point step toward the regularization of greatest evidence.
  void estimate_reg(const Moments& sums, double noise) {
    if (fixed_ || sums.squares <= 0) return;
    reg_ = std::clamp(noise * sums.freedom / sums.squares, least_reg, most_reg);
  }

  [[nodiscard]] double reg() const { return reg_; }
  [[nodiscard]] const std::vector<float>& biases() const { return biases_; }

 private:
  static constexpr double first_reg = 5;
  // A handful of ratings can drive the estimate to either end.
  static constexpr double least_reg = 0.5;
  static constexpr double most_reg = 100;
  static constexpr std::size_t entries_worth_a_thread = 250'000;

  /// Rows of one length in turn spare the processor a wrong guess at the end of each, which is most
  /// of a short row's cost. Sorting only within blocks keeps their memory close together.
  static std::vector<Index> by_length_in_blocks(const SparseRows& rows) {
    constexpr std::size_t block = 2048;
    constexpr std::size_t longest = 63;
    const auto length = [&](Index row) { return std::min(rows.degree(row), longest); };
    std::vector<Index> order(rows.rows());
    for (Index first = 0; first < rows.rows(); first += block) {
      const Index last = std::min<Index>(rows.rows(), first + block);
      std::array<Index, longest + 1> next{};
      for (Index row = first; row < last; ++row) ++next[length(row)];
      std::exclusive_scan(next.begin(), next.end(), next.begin(), first);
      for (Index row = first; row < last; ++row) order[next[length(row)]++] = row;
    }
    return order;
  }

  void solve(Index row, const float* others) {
    const std::span<const Index> indices = (*rows_)[row].indices;
    if (indices.empty()) return;
    // Four chains of additions run side by side.
    std::array<double, 4> sums{};
    std::size_t entry = 0;
    for (; entry + 4 <= indices.size(); entry += 4) {
      for (std::size_t chain = 0; chain < 4; ++chain) sums[chain] += others[indices[entry + chain]];
    }
    for (; entry < indices.size(); ++entry) sums[0] += others[indices[entry]];
    across_[row] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    biases_[row] = static_cast<float>((deviations_[row] - across_[row]) /
                                      (reg_ + static_cast<double>(indices.size())));
  }

  const SparseRows* rows_;
  bool fixed_;
  double reg_;
  std::vector<double> deviations_;  // Σ (r − μ) for each row
  std::vector<double> across_;      // Σ of the other side's biases, for each row
  std::vector<float> biases_;
  std::vector<Index> order_;
};

/// Ten alternating sweeps from zero, items first; `after_sweep` sees both sides after each.
template <class AfterSweep>
[[nodiscard]] Biases solve_biases(const Ratings& ratings, const BiasOptions& options,
                                  const Execution& execution, AfterSweep after_sweep) {
  constexpr int sweeps = 10;
  BiasSide users{ratings.by_user(), ratings.mean(), options.reg_user};
  BiasSide items{ratings.by_item(), ratings.mean(), options.reg_item};
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    items.sweep(users, execution);
    users.sweep(items, execution);
    after_sweep(users, items);
  }
  return {ratings.mean(), users.reg(), items.reg(), users.biases(), items.biases()};
}

/// Fills in the regularizations that `options` leaves unset.
[[nodiscard]] inline BiasOptions estimate_regs(const Ratings& ratings, const BiasOptions& options,
                                               const Execution& execution) {
  if (options.reg_user && options.reg_item) return options;
  double total = 0;
  const double mean = ratings.mean();
  for (const float value : ratings.by_user().values) total += (value - mean) * (value - mean);
  const Biases last =
      solve_biases(ratings, options, execution, [&](BiasSide& users, BiasSide& items) {
        const BiasSide::Moments user = users.moments();
        const BiasSide::Moments item = items.moments();
        const double residual = total - user.explained - item.explained + 2 * user.crossed;
        const double freedom = static_cast<double>(ratings.size()) - user.freedom - item.freedom;
        const double noise = std::max(residual, 0.0) / std::max(freedom, 1.0);
        users.estimate_reg(user, noise);
        items.estimate_reg(item, noise);
      });
  return {last.reg_user, last.reg_item};
}

}  // namespace detail

/// Minimizes Σ (r − μ − b_u − b_i)² + reg_user·Σ b_u² + reg_item·Σ b_i² by ten alternating sweeps.
/// Giving back the regularizations that it reports gives the same biases. Costs O(ratings).
[[nodiscard]] inline Biases fit_biases(const Ratings& ratings, const BiasOptions& options = {},
                                       const Execution& execution = {}) {
  detail::require_at_least("reg_user", options.reg_user.value_or(0), 0);
  detail::require_at_least("reg_item", options.reg_item.value_or(0), 0);
  return detail::solve_biases(ratings, detail::estimate_regs(ratings, options, execution),
                              execution, [](const auto&, const auto&) {});
}

}  // namespace nearkin
