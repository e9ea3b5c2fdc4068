#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

#include "nearkin/core/workspace.hpp"
#include "nearkin/data/centering.hpp"
#include "nearkin/neighbors/graph.hpp"
#include "nearkin/prediction/policy.hpp"

namespace nearkin::detail {

/// The ratings that neighbors can bring to a prediction, indexed for as long as this lives:
/// item-item, the user's ratings; user-user, the item's.
class Ballots {
 public:
  Ballots(const VectorView& ratings, const Centering& centering, Index rows, QueryScratch& scratch)
      : ratings_{ratings},
        across_{centering.across(ratings)},
        places_{scratch.places.at_least(rows)} {
    for (Index entry = 0; entry < ratings.size(); ++entry) {
      places_[ratings.indices[entry]] = entry + 1;
    }
  }
  Ballots(const Ballots&) = delete;
  Ballots& operator=(const Ballots&) = delete;
  ~Ballots() {
    for (const Index row : ratings_.indices) places_[row] = 0;
  }

  [[nodiscard]] std::size_t size() const { return ratings_.size(); }
  [[nodiscard]] double across() const { return across_; }
  [[nodiscard]] bool has(Index row) const { return places_[row] != 0; }
  [[nodiscard]] float rating(Index row) const { return ratings_.values[places_[row] - 1]; }

 private:
  VectorView ratings_;
  double across_;
  Index* places_;
};

/// The `k` nearest neighbors that have a ballot, with their weights. It lives in `scratch`.
class Vote {
 public:
  Vote(std::span<const Neighbor> neighbors, const Ballots& ballots, std::int64_t k,
       const Weigher& weigh, QueryScratch& scratch)
      : neighbors_{neighbors}, ballots_{&ballots} {
    // Whether a neighbor has rated is a coin toss, so the loop asks only every few steps.
    constexpr std::size_t stride = 8;
    const std::size_t wanted = at_most(k, ballots.size());
    Index* const voters = scratch.voters.at_least(wanted + stride);
    std::size_t count = 0;
    const auto consider = [&](std::size_t place) {
      voters[count] = static_cast<Index>(place);
      count += ballots.has(neighbors[place].index) ? 1 : 0;
    };
    std::size_t place = 0;
    for (; count < wanted && place + stride <= neighbors.size(); place += stride) {
#pragma GCC unroll 8
      for (std::size_t step = 0; step < stride; ++step) consider(place + step);
    }
    for (; count < wanted && place < neighbors.size(); ++place) consider(place);

    voters_ = {voters, std::min(count, wanted)};
    weights_ = {scratch.weights.at_least(wanted), voters_.size()};
    for (std::size_t at = 0; at < voters_.size(); ++at) {
      weights_[at] = neighbors[voters_[at]].similarity;
    }
    divisor_ = weigh(weights_);
  }

  /// Calls `visit(neighbor, rating, amount)` for each voter that has a weight. The amounts add up
  /// to the average centered rating.
  template <class Visit>
  void for_each(const Centering& centering, Visit visit) const {
    if (!is_finite(divisor_) || divisor_ <= 0) return;
    const double share = 1 / divisor_;
    const bool scales = centering.center == Center::zscore;
    for (std::size_t at = 0; at < voters_.size(); ++at) {
      if (std::abs(weights_[at]) <= 0) continue;
      const Neighbor& neighbor = neighbors_[voters_[at]];
      const float rating = ballots_->rating(neighbor.index);
      const Centering::Row own = centering.at(neighbor.index);
      const double offset = rating - own.level - ballots_->across();
      visit(neighbor, rating, weights_[at] * share * (scales ? offset / own.spread : offset));
    }
  }

  /// 1 − Σ|w| / divisor: the share of the vote that damping keeps from the neighbors.
  [[nodiscard]] double unclaimed() const {
    if (!is_finite(divisor_) || divisor_ <= 0) return 1;
    double total = 0;
    for (const double weight : weights_) total += std::abs(weight);
    return 1 - total / divisor_;
  }

 private:
  std::span<const Neighbor> neighbors_;
  const Ballots* ballots_;
  std::span<const Index> voters_;  // Places in `neighbors_`.
  std::span<double> weights_;
  double divisor_ = 0;
};

}  // namespace nearkin::detail
