#pragma once

#include "nearkin/models/knn_engine.hpp"
#include "nearkin/similarity/cosine.hpp"

namespace nearkin {
namespace detail {

/// A measure or a policy with its own defaults, or in its textbook form.
template <class T>
[[nodiscard]] T default_for([[maybe_unused]] const KnnOptions& options) {
  if constexpr (requires { T::textbook(); }) {
    if (options.textbook) return T::textbook();
  }
  return T{};
}

}  // namespace detail

/// User-user: answers from the ratings of the users who are most like this one. See `Knn`.
template <Measure M = BaselineCosine, Policy P = WeightedAverage>
class UserKnn : public Knn {
 public:
  explicit UserKnn(const Ratings& ratings, const KnnOptions& options = {})
      : UserKnn{ratings, options, detail::default_for<M>(options)} {}
  UserKnn(const Ratings& ratings, const KnnOptions& options, const M& measure)
      : UserKnn{ratings, options, measure, detail::default_for<P>(options)} {}
  UserKnn(const Ratings& ratings, const KnnOptions& options, const M& measure, const P& policy)
      : Knn{ratings, Axis::users, options, measure, policy} {}
};

/// Item-item: answers from the user's own ratings of the items most like this one. See `Knn`.
template <Measure M = BaselineCosine, Policy P = WeightedAverage>
class ItemKnn : public Knn {
 public:
  explicit ItemKnn(const Ratings& ratings, const KnnOptions& options = {})
      : ItemKnn{ratings, options, detail::default_for<M>(options)} {}
  ItemKnn(const Ratings& ratings, const KnnOptions& options, const M& measure)
      : ItemKnn{ratings, options, measure, detail::default_for<P>(options)} {}
  ItemKnn(const Ratings& ratings, const KnnOptions& options, const M& measure, const P& policy)
      : Knn{ratings, Axis::items, options, measure, policy} {}
};

}  // namespace nearkin
