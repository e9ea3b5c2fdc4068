#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "nearkin/core/index.hpp"

namespace nearkin {

/// What an answer was worked out from.
enum class Source : std::uint8_t {
  neighbors,
  factors,
  baseline,
  user_mean,
  item_mean,
  global_mean,
  popular,
};

/// Why a model could not answer in its own way.
enum class Fallback : std::uint8_t {
  none,
  unknown_user,       ///< The user has no ratings.
  unknown_item,       ///< The item has none.
  too_few_neighbors,  ///< Or, in a list, too few items that neighbors back.
};

[[nodiscard]] constexpr std::string_view name(Source source) {
  constexpr std::array<std::string_view, 7> names{
      "neighbors", "factors", "baseline", "user-mean", "item-mean", "global-mean", "popular"};
  return names[static_cast<std::size_t>(source)];
}

[[nodiscard]] constexpr std::string_view name(Fallback fallback) {
  constexpr std::array<std::string_view, 4> names{"none", "unknown-user", "unknown-item",
                                                  "too-few-neighbors"};
  return names[static_cast<std::size_t>(fallback)];
}

/// A predicted rating: finite, and within the scale.
struct Prediction {
  float value = 0;
  Index neighbors = 0;
  Source source = Source::neighbors;
  Fallback fallback = Fallback::none;

  [[nodiscard]] bool is_fallback() const { return fallback != Fallback::none; }
  bool operator==(const Prediction&) const = default;
};

/// One entry of a list. Scores compare only among entries of one list that have the same source.
struct Recommendation {
  Index item = 0;
  float score = 0;
  Index neighbors = 0;
  Source source = Source::neighbors;
  Fallback fallback = Fallback::none;

  [[nodiscard]] bool is_fallback() const { return fallback != Fallback::none; }
  bool operator==(const Recommendation&) const = default;
};

/// One of the nearest users to a user, or items to an item.
struct Similar {
  Index neighbor = 0;
  float similarity = 0;
  /// How many entries the two share; 0 from a model that holds no histories.
  Index overlap = 0;

  bool operator==(const Similar&) const = default;
};

/// What one neighbor adds to a prediction or a score.
struct Contribution {
  /// An item of the user's, item-item; a user who has the item, user-user.
  Index neighbor = 0;
  float similarity = 0;
  /// The rating, or the event's weight, that the neighbor brings.
  float rating = 0;
  float amount = 0;
};

/// `base`, the amounts of `parts` and `clipping` add up to `value`, to rounding.
struct Explanation {
  float value = 0;
  /// The center that a prediction starts from; 0 for a sum of similarities.
  float base = 0;
  /// What clipping to the scale added.
  float clipping = 0;
  /// The largest amount first, whatever its sign.
  std::vector<Contribution> parts{};
};

}  // namespace nearkin
