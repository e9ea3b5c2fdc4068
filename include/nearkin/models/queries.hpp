#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "nearkin/core/error.hpp"
#include "nearkin/core/execution.hpp"
#include "nearkin/core/query.hpp"
#include "nearkin/core/results.hpp"
#include "nearkin/core/workspace.hpp"
#include "nearkin/models/catalog.hpp"
#include "nearkin/models/history.hpp"
#include "nearkin/models/list_builder.hpp"

namespace nearkin::detail {

/// The list queries that every model has. `Model` supplies `catalog()`, and
/// `offer_items(const History&, ListBuilder&, QueryScratch&)` for a history that is not empty.
template <class Model>
class ListQueries {
 public:
  /// The best items for a user, best first. A user with no ratings, or `unknown`, gets the most
  /// popular items, marked as fallbacks.
  [[nodiscard]] std::vector<Recommendation> recommend(std::int64_t user,
                                                      const ListOptions& options = {}) const {
    return list(history_of(user), options, *ScratchLease{*pool_, options.workspace});
  }

  [[nodiscard]] std::vector<Recommendation> recommend(const Visitor& visitor,
                                                      const ListOptions& options = {}) const {
    return list(history_of(visitor), options, *ScratchLease{*pool_, options.workspace});
  }

  /// One list for each user, across threads.
  [[nodiscard]] std::vector<std::vector<Recommendation>> recommend_batch(
      std::span<const Index> users, const ListOptions& options = {},
      const Execution& execution = {}) const {
    return lists(users, options, execution);
  }

  [[nodiscard]] std::vector<std::vector<Recommendation>> recommend_batch(
      std::span<const Visitor> visitors, const ListOptions& options = {},
      const Execution& execution = {}) const {
    return lists(visitors, options, execution);
  }

 protected:
  ListQueries() = default;  // NOLINT(bugprone-crtp-constructor-accessibility): has two heirs

  [[nodiscard]] const Model& model() const { return static_cast<const Model&>(*this); }
  [[nodiscard]] WorkspacePool& pool() const { return *pool_; }

  [[nodiscard]] History history_of(std::int64_t user) const { return {model().catalog(), user}; }
  [[nodiscard]] History history_of(const Visitor& who) const { return {model().catalog(), who}; }

  [[nodiscard]] Index checked_item(std::int64_t item) const {
    return checked_or_unknown(item, model().catalog().ratings.items(), "item");
  }

 private:
  [[nodiscard]] std::vector<Recommendation> list(const History& history, const ListOptions& options,
                                                 QueryScratch& scratch) const {
    ListBuilder builder{model().catalog(), options, history.ratings().indices, scratch};
    if (history.ratings().empty()) {
      builder.fill(Model::fallback_for_unknown_user);
    } else {
      model().offer_items(history, builder, scratch);
      builder.sort();
      if (options.fill) builder.fill(Fallback::too_few_neighbors);
    }
    return builder.take();
  }

  template <class Who>
  [[nodiscard]] std::vector<std::vector<Recommendation>> lists(std::span<const Who> batch,
                                                               const ListOptions& options,
                                                               const Execution& execution) const {
    constexpr std::size_t lists_per_task = 32;
    std::vector<std::vector<Recommendation>> results(batch.size());
    parallel_chunks(execution, "recommending", batch.size(), lists_per_task,
                    [&](std::size_t first, std::size_t last) {
                      const ScratchLease scratch{*pool_};
                      for (std::size_t at = first; at < last; ++at) {
                        results[at] = list(history_of(batch[at]), options, *scratch);
                      }
                    });
    return results;
  }

  std::shared_ptr<WorkspacePool> pool_ = std::make_shared<WorkspacePool>();

 public:
  static constexpr Fallback fallback_for_unknown_user = Fallback::unknown_user;
};

/// Adds the rating queries. `Model` also supplies
/// `Prediction predict_one(const History&, Index item, QueryScratch&)`, where the history may be
/// empty and the item `unknown`; and it may replace `predict_many`.
template <class Model>
class RatingQueries : public ListQueries<Model> {
 public:
  /// Either index may be `unknown`. Throws `InvalidArgument` on a model of events.
  [[nodiscard]] Prediction predict(std::int64_t user, std::int64_t item) const {
    return predict_for(this->history_of(user), item);
  }

  [[nodiscard]] Prediction predict(const Visitor& visitor, std::int64_t item) const {
    return predict_for(this->history_of(visitor), item);
  }

  /// One prediction for each pair, in their order, across threads.
  [[nodiscard]] std::vector<Prediction> predict(std::span<const Pair> pairs,
                                                const Execution& execution = {}) const {
    const Ratings& ratings = this->model().catalog().ratings;
    require_ratings();
    for (const Pair& pair : pairs) {
      (void)checked_or_unknown(pair.user, ratings.users(), "user");
      (void)checked_or_unknown(pair.item, ratings.items(), "item");
    }
    std::vector<Prediction> results(pairs.size());
    this->model().predict_many(pairs, results, execution);
    return results;
  }

 protected:
  void predict_many(std::span<const Pair> pairs, std::span<Prediction> results,
                    const Execution& execution) const {
    constexpr std::size_t pairs_per_task = 8192;
    parallel_chunks(execution, "predicting", pairs.size(), pairs_per_task,
                    [&](std::size_t first, std::size_t last) {
                      const ScratchLease scratch{this->pool()};
                      const Model& model = this->model();
                      for (std::size_t at = first; at < last; ++at) {
                        results[at] = model.predict_one({model.catalog(), pairs[at].user},
                                                        pairs[at].item, *scratch);
                      }
                    });
  }

  void require_ratings() const {
    if (!this->model().catalog().holds_events()) return;
    throw InvalidArgument{"events have no rating to predict; use recommend"};
  }

 private:
  friend Model;
  RatingQueries() = default;

  [[nodiscard]] Prediction predict_for(const History& history, std::int64_t item) const {
    require_ratings();
    return this->model().predict_one(history, this->checked_item(item),
                                     *ScratchLease{this->pool()});
  }
};

/// Which of a prediction's two sides the data did not hold, if either.
[[nodiscard]] inline Fallback unknown_side(const Catalog& catalog, const VectorView& history,
                                           Index item) {
  if (history.empty()) return Fallback::unknown_user;
  return catalog.knows_item(item) ? Fallback::none : Fallback::unknown_item;
}

}  // namespace nearkin::detail
