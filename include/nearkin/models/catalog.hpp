#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "nearkin/core/error.hpp"
#include "nearkin/core/index.hpp"
#include "nearkin/core/numbers.hpp"
#include "nearkin/core/rank_key.hpp"
#include "nearkin/data/ratings.hpp"

namespace nearkin {
namespace detail {

/// `Catalog::liking` with its branches taken, for inner loops.
struct Liking {
  float zero;
  float slope;
  float least;

  [[nodiscard]] float operator()(float value) const {
    return std::max(least, (value - zero) * slope);
  }
};

}  // namespace detail

/// What every model knows of its data: the users' histories, the scale, and what is popular.
struct Catalog {
  Ratings ratings;
  /// Predictions are clipped to it.
  Scale scale;
  /// The rating that shows no liking at all.
  float indifferent = 0;
  double mean = 0;
  /// How many distinct users have each item.
  std::vector<Index> popularity{};
  /// The items that someone has, the most popular first.
  std::vector<Index> by_popularity{};

  /// `scale` defaults to the lowest and highest rating, and must hold them both.
  [[nodiscard]] static Catalog of(const Ratings& ratings, std::optional<Scale> scale = {}) {
    const Scale range = ratings.range();
    if (scale) check(*scale, ratings);
    Catalog catalog{.ratings = ratings, .scale = scale.value_or(range), .mean = ratings.mean()};
    // Where only 4s and 5s happen to occur, a 4 is still a liking.
    catalog.indifferent = scale || range.high <= 1 ? catalog.scale.low : std::min(range.low, 1.0F);
    std::vector<detail::RankKey> keys;
    catalog.popularity.resize(ratings.items());
    for (Index item = 0; item < ratings.items(); ++item) {
      const auto users = static_cast<Index>(ratings.by_item().degree(item));
      catalog.popularity[item] = users;
      if (users > 0) keys.push_back(detail::rank_key(static_cast<float>(users), item));
    }
    std::sort(keys.begin(), keys.end(), std::greater{});
    catalog.by_popularity.resize(keys.size());
    std::transform(keys.begin(), keys.end(), catalog.by_popularity.begin(), detail::key_index);
    return catalog;
  }

  /// The same items, and no users.
  [[nodiscard]] Catalog without_histories() const {
    Catalog copy = *this;
    copy.ratings = Ratings{SparseRows{.columns = ratings.items()}, Axis::users, ratings.feedback()};
    return copy;
  }

  [[nodiscard]] bool holds_events() const { return ratings.feedback() == Feedback::events; }

  /// Whether anyone had the item in the data. It may be `unknown`.
  [[nodiscard]] bool knows_item(Index item) const {
    return item < popularity.size() && popularity[item] > 0;
  }

  /// How much a value counts in a list: an event's weight, or a rating's place between
  /// `indifferent` (0) and the top of the scale (1).
  [[nodiscard]] float liking(float value) const { return likings()(value); }

  [[nodiscard]] detail::Liking likings() const {
    if (holds_events()) return {0, 1, 0};
    if (scale.high <= indifferent) return {0, 0, 1};
    return {indifferent, 1 / (scale.high - indifferent), 0};
  }

  [[nodiscard]] float clip(double value) const {
    return static_cast<float>(std::clamp<double>(value, scale.low, scale.high));
  }

 private:
  static void check(Scale scale, const Ratings& ratings) {
    const std::string ends = detail::concat(scale.low, " to ", scale.high);
    detail::require(ratings.feedback() == Feedback::ratings, "scale", ends,
                    "none, as events have no scale");
    detail::require(detail::is_valid_rating(scale.low) && detail::is_valid_rating(scale.high) &&
                        scale.low < scale.high,
                    "scale", ends, "a finite low end below a finite high end");
    const Scale range = ratings.range();
    detail::require(ratings.size() == 0 || (scale.low <= range.low && range.high <= scale.high),
                    "scale", ends,
                    detail::concat("one that holds the ratings, which run from ", range.low, " to ",
                                   range.high));
  }
};

}  // namespace nearkin
