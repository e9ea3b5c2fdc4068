#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "nearkin/recommender.hpp"
#include "support/tastes.hpp"

namespace nearkin::test {

/// Made-up rows of users "u0", "u1"... and items "i0", "i1"..., with `shift` added to each rating.
inline std::vector<Rating<>> made_up_rows(std::uint64_t seed = 1, double shift = 0) {
  const Ratings ratings = ratings_from_tastes(24, 16, 0.5, seed);
  std::vector<Rating<>> rows;
  for (Index user = 0; user < ratings.users(); ++user) {
    const VectorView own = ratings.by_user()[user];
    for (std::size_t at = 0; at < own.size(); ++at) {
      rows.emplace_back(detail::concat('u', user), detail::concat('i', own.indices[at]),
                        std::round(2 * own.values[at]) / 2 + shift);
    }
  }
  return rows;
}

/// One of each model, and between them every kind of thing that a model holds.
inline std::vector<Recipe> varied_recipes() {
  using enum ModelKind;
  return {
      {},
      {.textbook = true},
      {.model = item_knn, .similarity = Similarity::pearson, .k = 3, .center = Center::zscore},
      {.model = user_knn, .similarity = Similarity::mahalanobis, .rank = 2, .keep = 6},
      {.similarity = Similarity::tversky, .alpha = 0.1, .keep = 5, .cut = Cut::target},
      {.model = user_knn, .similarity = Similarity::minkowski, .p = 1.7, .center = Center::mean},
      {.model = ease, .keep = 4, .lambda = 1.0 / 3, .scale = Scale{-1, 7.1F}},
      {.model = baseline, .reg_user = 0.1},
      {.model = popular},
      {.model = sgd, .factors = 3, .epochs = 4, .seed = 9},
      {.model = als, .factors = 2, .epochs = 2}};
}

template <class List>
std::string listed(const List& list) {
  std::string text;
  for (const auto& entry : list) {
    if constexpr (requires { entry.item; }) {
      text += detail::concat(text.empty() ? "" : " ", entry.item);
    } else {
      text += detail::concat(text.empty() ? "" : " ", entry.neighbor);
    }
  }
  return text;
}

/// What a model says of `who`, by index and with every number to the bit.
inline std::string answers_for(const Models& models, const Visitor& who) {
  std::string text;
  for (Index item = 0; models.serves(Job::predict) && item < models.ratings().items(); ++item) {
    const Prediction found = models[Job::predict].predict(who, item);
    text += detail::concat(found.value, '/', found.neighbors, name(found.source), ' ');
  }
  if (!models.serves(Job::recommend)) return text;
  for (const Recommendation& pick : models[Job::recommend].recommend(who, {.n = all})) {
    text += detail::concat(pick.item, ':', pick.score, '/', pick.neighbors, ' ');
  }
  return text + '\n';
}

/// The same for every user, a new one, and every list of similar users and items.
inline std::string answers(const Models& models) {
  std::string text = answers_for(models, {.items = {0}, .ratings = {{1, 2}, {3, 4}}});
  for (Index user = 0; user < models.ratings().users(); ++user) {
    text += answers_for(models, {.user = user});
  }
  if (!models.serves(Job::similar)) return text;
  const AnyModel& model = models[Job::similar];
  for (const Axis axis : {Axis::users, Axis::items}) {
    if (axis == Axis::users && model.recipe().model == ModelKind::ease) continue;
    for (const auto& list : model.similar_all(axis, {.n = all}, {.threads = 1})) {
      for (const Similar& near : list) {
        text += detail::concat(near.neighbor, ':', near.similarity, '/', near.overlap, ' ');
      }
    }
  }
  return text;
}

}  // namespace nearkin::test
