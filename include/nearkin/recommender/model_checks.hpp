#pragma once

#include <algorithm>
#include <iterator>

#include "nearkin/data/biases.hpp"
#include "nearkin/models/catalog.hpp"
#include "nearkin/models/factorization/factors.hpp"

// What a loaded model must hold to, beyond what its own constructor checks.

namespace nearkin::detail {

inline void check_catalog(const Catalog& catalog) {
  const auto [low, high] = catalog.scale;
  const float span = high - catalog.indifferent;
  const bool has_scale = is_valid_rating(low) && is_valid_rating(high) && low <= high &&
                         is_valid_rating(catalog.indifferent) && catalog.indifferent <= low &&
                         is_valid_rating(catalog.mean) && (span <= 0 || is_finite(1 / span));
  if (!has_scale) throw DataError{"the scale or the mean is out of range"};

  bool sound = catalog.popularity.size() == catalog.ratings.items();
  const auto known = std::count_if(catalog.popularity.begin(), catalog.popularity.end(),
                                   [](Index users) { return users > 0; });
  RankKey last = ~RankKey{0};
  for (const Index item : catalog.by_popularity) {
    sound = sound && catalog.knows_item(item);
    if (!sound) break;
    const RankKey key = rank_key(static_cast<float>(catalog.popularity[item]), item);
    sound = key < last;
    last = key;
  }
  if (!sound || known != std::ssize(catalog.by_popularity)) {
    throw DataError{"the list of popular items is incomplete or out of order"};
  }
}

inline void check_biases(const Biases& biases, const Ratings& ratings) {
  require_at_least("reg_user", biases.reg_user, 0);
  require_at_least("reg_item", biases.reg_item, 0);
  if (biases.users.size() != ratings.users() || biases.items.size() != ratings.items() ||
      !is_valid_rating(biases.mean) || !is_bounded(biases.users) || !is_bounded(biases.items)) {
    throw DataError{"there must be one finite bias for each user and item"};
  }
}

}  // namespace nearkin::detail
