#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "nearkin/core/execution.hpp"
#include "nearkin/core/lanes.hpp"
#include "nearkin/core/random.hpp"
#include "nearkin/data/ratings.hpp"
#include "nearkin/models/factorization/factors.hpp"

namespace nearkin::detail {

/// Stochastic gradient descent on a grid of blocks. The blocks of one diagonal share no user and no
/// item, so they run at once, with no lock and with the same result in any order. The grid depends
/// on the data alone.
class SgdSolver {
 public:
  struct Entry {
    Index user;
    Index item;
    /// The rating less the mean of all.
    float value;
  };

  SgdSolver(const Ratings& ratings, Factors& factors)
      : ratings_{&ratings}, factors_{&factors}, side_{grid_side(ratings.size())} {}

  void run(const Execution& execution) {
    const FactorizationSettings& settings = factors_->settings;
    const Simd simd = resolve(execution.simd);
    const auto epochs = static_cast<std::size_t>(settings.epochs);
    const unsigned workers =
        worker_count(execution, std::min(side_, ratings_->size() / side_ / entries_worth_a_thread));
    Random random{~settings.seed};
    fill_blocks(random.next(), execution);
    std::vector<std::size_t> diagonals(side_);
    std::iota(diagonals.begin(), diagonals.end(), std::size_t{0});
    std::vector<double> errors(side_);
    for (std::size_t epoch = 0, step = 0; epoch < epochs; ++epoch) {
      const double rate = settings.learning_rate * static_cast<double>(epochs - epoch) /
                          static_cast<double>(epochs);
      random.shuffle(std::span{diagonals});
      std::ranges::fill(errors, 0);
      for (const std::size_t diagonal : diagonals) {
        parallel_for(as_step(execution, step++, epochs * side_), "factorizing", side_, workers,
                     [&](std::size_t band, unsigned /*worker*/) {
                       const auto entries = block(band * side_ + (band + diagonal) % side_);
                       errors[band] += dispatch(simd, [&]<class Isa>(Isa) NEARKIN_KERNEL {
                         return descend<Isa>(entries, rate);
                       });
                     });
      }
      require_stable(std::accumulate(errors.begin(), errors.end(), 0.0));
    }
  }

 private:
  static constexpr std::size_t entries_worth_a_thread = 8192;

  /// Smaller blocks keep their factors in cache, but each diagonal starts threads anew.
  static std::size_t grid_side(std::size_t entries) {
    constexpr double entries_per_block = 4096;
    const double side = std::sqrt(static_cast<double>(entries) / entries_per_block);
    return std::clamp<std::size_t>(static_cast<std::size_t>(side / 2) * 2, 1, 256);
  }

  [[nodiscard]] std::span<Entry> block(std::size_t place) {
    return std::span{entries_}.subspan(offsets_[place], offsets_[place + 1] - offsets_[place]);
  }

  /// Bands are runs of rows with about as many ratings each, so threads write to separate memory.
  [[nodiscard]] std::vector<std::uint8_t> bands(const SparseRows& rows) const {
    std::vector<std::uint8_t> result(rows.rows());
    for (Index row = 0; row < rows.rows(); ++row) {
      result[row] = static_cast<std::uint8_t>(rows.offsets[row] * side_ / (rows.entries() + 1));
    }
    return result;
  }

  void fill_blocks(std::uint64_t seed, const Execution& execution) {
    const SparseRows& rows = ratings_->by_user();
    const std::vector<std::uint8_t> user_bands = bands(rows);
    const std::vector<std::uint8_t> item_bands = bands(ratings_->by_item());
    const auto for_each_entry = [&, mean = ratings_->mean()](auto visit) {
      for (Index user = 0; user < rows.rows(); ++user) {
        const VectorView row = rows[user];
        for (std::size_t at = 0; at < row.size(); ++at) {
          visit(user_bands[user] * side_ + item_bands[row.indices[at]],
                Entry{user, row.indices[at], static_cast<float>(row.values[at] - mean)});
        }
      }
    };
    offsets_.assign(side_ * side_ + 1, 0);
    for_each_entry([&](std::size_t place, Entry) { ++offsets_[place + 1]; });
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    entries_.resize(rows.entries());
    std::vector<std::size_t> next = offsets_;
    for_each_entry([&](std::size_t place, Entry entry) { entries_[next[place]++] = entry; });
    parallel_chunks(execution, "shuffling ratings", side_ * side_, side_,
                    [&](std::size_t first, std::size_t last) {
                      Random random{seed + first};
                      for (std::size_t at = first; at < last; ++at) random.shuffle(block(at));
                    });
  }

  /// One step for each entry. Returns the sum of their squared errors, in standard deviations.
  template <class Isa>
  NEARKIN_KERNEL double descend(std::span<const Entry> entries, double rate) {
    using Floats = Lanes<float, Isa>;
    const std::size_t stride = factors_->stride();
    const auto step = static_cast<float>(rate);
    const auto per_deviation = static_cast<float>(1 / factors_->deviation);
    const Side users = side(Axis::users, rate);
    const Side items = side(Axis::items, rate);
    double squares = 0;
    for (const Entry entry : entries) {
      float* const p = users.factors + entry.user * stride;
      float* const q = items.factors + entry.item * stride;
      const float error = entry.value - users.biases[entry.user] - items.biases[entry.item] -
                          factor_product<Isa>(p, q, stride);
      const float scaled = error * per_deviation;
      squares += scaled * scaled;
      const Floats keep_p{users.advance(entry.user, step * error)};
      const Floats keep_q{items.advance(entry.item, step * error)};
      const Floats pull{step * scaled};
#pragma GCC unroll 2
      for (std::size_t at = 0; at < stride; at += Floats::size) {
        const Floats old_p = Floats::load(p + at);
        const Floats old_q = Floats::load(q + at);
        (keep_p * old_p + pull * old_q).store(p + at);
        (keep_q * old_q + pull * old_p).store(q + at);
      }
    }
    return squares;
  }

  /// The users or the items, and their penalties times the learning rate.
  struct Side {
    float* factors;
    float* biases;
    const std::size_t* offsets;
    float reg;
    float ridge;
    float bias_reg;

    /// Moves a row's bias, and returns the share of its factors that a step keeps. Each of a row's
    /// n ratings bears 1 / n of its penalty. Dividing, in place of subtracting, cannot overshoot.
    [[nodiscard]] NEARKIN_KERNEL float advance(Index row, float change) const {
      const auto n = static_cast<float>(static_cast<std::int64_t>(offsets[row + 1] - offsets[row]));
      biases[row] = (biases[row] + change) * (n / (n + bias_reg));
      return n / (n + reg * n + ridge);
    }
  };

  [[nodiscard]] Side side(Axis axis, double rate) {
    Biases& biases = factors_->biases;
    const bool is_users = axis == Axis::users;
    return {(is_users ? factors_->users : factors_->items).data(),
            (is_users ? biases.users : biases.items).data(),
            ratings_->by(axis).offsets.data(),
            static_cast<float>(rate * factors_->settings.reg),
            static_cast<float>(rate * factors_->settings.ridge),
            static_cast<float>(rate * (is_users ? biases.reg_user : biases.reg_item))};
  }

  /// Always answering with the mean would make each squared error 1, on average.
  void require_stable(double squares) const {
    if (is_finite(squares) && squares <= 2 * static_cast<double>(ratings_->size())) return;
    refuse_divergence(factors_->settings);
  }

  const Ratings* ratings_;
  Factors* factors_;
  std::size_t side_;
  // Block (i, j) lies from `offsets_[i * side_ + j]` to the next offset.
  std::vector<std::size_t> offsets_;
  Buffer<Entry> entries_;
};

}  // namespace nearkin::detail
