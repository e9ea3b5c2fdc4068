#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "nearkin/data/biases.hpp"
#include "nearkin/models/promising_order.hpp"
#include "nearkin/models/queries.hpp"

namespace nearkin {

struct BaselineOptions {
  /// See `BiasOptions`.
  std::optional<double> reg_user{};
  std::optional<double> reg_item{};
  /// Predictions are clipped to it; by default, to the lowest and highest rating.
  std::optional<Scale> scale{};
  Execution execution{};
};

/// Predicts μ + b_u + b_i, in constant time, and recommends the items with the highest bias.
/// A list's scores are not clipped, so that they keep their order.
class Baseline : public detail::RatingQueries<Baseline> {
 public:
  struct State {
    Catalog catalog;
    Biases biases;
  };

  explicit Baseline(const Ratings& ratings, const BaselineOptions& options = {})
      : state_{Catalog::of(ratings, options.scale),
               fit_biases(ratings, {options.reg_user, options.reg_item}, options.execution)} {
    if (catalog().holds_events()) {
      throw InvalidArgument{"the baseline needs ratings, and these are events; use popular"};
    }
  }
  /// Restores a saved model.
  explicit Baseline(State state) : state_{std::move(state)} {}

  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] const Catalog& catalog() const { return state_.catalog; }
  [[nodiscard]] const Biases& biases() const { return state_.biases; }

 private:
  friend ListQueries;
  friend RatingQueries;

  [[nodiscard]] double level(const detail::History& history) const {
    return biases().mean + biases().of(Axis::users, history.ratings());
  }

  [[nodiscard]] Prediction predict_one(const detail::History& history, Index item,
                                       detail::QueryScratch& /*scratch*/) const {
    const bool knows_neither = history.ratings().empty() && !catalog().knows_item(item);
    return {catalog().clip(level(history) + biases().at(Axis::items, item)), 0,
            knows_neither ? Source::global_mean : Source::baseline,
            detail::unknown_side(catalog(), history.ratings(), item)};
  }

  void offer_items(const detail::History& history, detail::ListBuilder& list,
                   detail::QueryScratch& /*scratch*/) const {
    const double user_level = level(history);
    order_->prepare(
        catalog().by_popularity, biases().items, [] { return 0.0; },
        [](Index /*item*/) { return 0.0F; });
    order_->offer(user_level, 0, list, [&](Index item) {
      list.offer(item, static_cast<float>(user_level + biases().items[item]), 0, Source::baseline);
    });
  }

  State state_;
  std::shared_ptr<detail::PromisingOrder> order_ = std::make_shared<detail::PromisingOrder>();
};

}  // namespace nearkin
