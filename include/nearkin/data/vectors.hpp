#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "nearkin/core/execution.hpp"
#include "nearkin/core/index.hpp"
#include "nearkin/data/biases.hpp"
#include "nearkin/data/ratings.hpp"

namespace nearkin {

/// The users, or the items, of a matrix, as vectors to compare: what a measure is fitted on.
/// It works out the baseline once, on first use, so one object serves one thread at a time.
class Vectors {
 public:
  Vectors(Ratings ratings, Axis axis, const BiasOptions& baseline = {}, Execution execution = {})
      : ratings_{std::move(ratings)},
        axis_{axis},
        baseline_{baseline},
        execution_{std::move(execution)} {}

  /// Takes users. Nothing is spent on their dimension unless a measure looks across them.
  explicit Vectors(SparseRows users) : users_{std::move(users)}, execution_{.threads = 1} {}

  [[nodiscard]] Axis axis() const { return axis_; }
  [[nodiscard]] const Execution& execution() const { return execution_; }

  /// The vectors themselves.
  [[nodiscard]] const SparseRows& rows() const { return users_ ? *users_ : ratings_->by(axis_); }
  /// For each position, the vectors that have an entry there.
  [[nodiscard]] const SparseRows& columns() const { return ratings().by(other(axis_)); }

  [[nodiscard]] Index size() const { return rows().rows(); }
  [[nodiscard]] Index dimension() const { return rows().columns; }
  [[nodiscard]] VectorView operator[](Index row) const { return rows()[row]; }

  [[nodiscard]] const Ratings& ratings() const {
    if (!ratings_) ratings_.emplace(*users_, axis_);
    return *ratings_;
  }

  [[nodiscard]] const std::shared_ptr<const Biases>& biases() const {
    if (!biases_) biases_ = std::make_shared<Biases>(fit_biases(ratings(), baseline_, execution_));
    return biases_;
  }

  /// The baseline, if anything has asked for it; otherwise null.
  [[nodiscard]] const Biases* used_biases() const { return biases_.get(); }

 private:
  std::optional<SparseRows> users_;
  mutable std::optional<Ratings> ratings_;
  mutable std::shared_ptr<const Biases> biases_;
  Axis axis_ = Axis::users;
  BiasOptions baseline_;
  Execution execution_;
};

}  // namespace nearkin
