#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "nearkin/recommender/engine.hpp"
#include "nearkin/recommender/plan.hpp"
#include "nearkin/recommender/similar_search.hpp"

namespace nearkin {

/// The model that a recipe names, fitted for one job. It speaks indices, has the queries of the
/// templates, and can be evaluated as they can. It is immutable, and copies share everything.
class AnyModel {
  /// Returns `query(model)`; or refuses, if the model has no such query.
  template <class Result, class Query>
  [[nodiscard]] Result ask(std::string_view what, Query query) const {
    return std::visit(
        [&]<class Model>(const Model& model) -> Result {
          if constexpr (std::invocable<Query, const Model&>) {
            return query(model);
          } else {
            throw InvalidArgument{detail::concat(detail::outline(recipe_), " has no ", what)};
          }
        },
        *engine_);
  }

 public:
  /// Takes plain defaults for whatever the recipe leaves open, where `fit_model` would choose.
  /// Throws `InvalidArgument` for an option that would change nothing. `options.jobs` is not read.
  AnyModel(const Ratings& ratings, const Recipe& recipe, Job job, const FitOptions& options = {})
      : AnyModel{fit(ratings, checked(recipe, job, ratings.feedback()), job, options, {})} {}

  /// Wraps what was fitted, or loaded, with this resolved recipe.
  AnyModel(std::shared_ptr<const detail::Engine> engine, const Recipe& resolved, Job job,
           const SearchLimits& limits = {})
      : engine_{std::move(engine)},
        asked_{resolved},
        recipe_{detail::with_estimates(resolved, *engine_)},
        job_{job} {
    if (const Knn* knn = get_if<Knn>()) {
      search_ = std::make_shared<const detail::SimilarSearch>(*knn, detail::measure_of(recipe_),
                                                              recipe_.keep.value_or(all), limits);
    }
  }

  /// Fits a resolved recipe, and reuses what it can of `others`, which have the same ratings.
  [[nodiscard]] static AnyModel fit(const Ratings& ratings, const Recipe& resolved, Job job,
                                    const FitOptions& options, std::span<const AnyModel> others) {
    std::shared_ptr<const NeighborGraph> graph;
    for (const AnyModel& other : others) {
      if (detail::is_same_model(other.asked_, resolved, job)) {
        return {other.engine_, resolved, job, options.limits};
      }
      if (other.has_graph_for(resolved, job)) graph = other.get_if<Knn>()->state().graph;
    }
    return {std::make_shared<const detail::Engine>(
                detail::fit_engine(ratings, resolved, job, options, graph)),
            resolved, job, options.limits};
  }

  /// The model of another recipe, for the same ratings and job. There is no new search if they
  /// differ only in how the neighbors vote: in `k`, the average or the centering.
  [[nodiscard]] AnyModel refit(const Recipe& recipe, const FitOptions& options = {}) const {
    const Ratings& ratings = catalog().ratings;
    return fit(ratings, checked(recipe, job_, ratings.feedback()), job_, options, {this, 1});
  }

  /// With every setting that bears on the job. On the same ratings, it gives the same bits again.
  [[nodiscard]] const Recipe& recipe() const { return recipe_; }
  [[nodiscard]] Job job() const { return job_; }
  [[nodiscard]] const std::shared_ptr<const detail::Engine>& engine() const { return engine_; }

  /// The model itself, such as a `Knn` or an `Ease`; null if it is of another type.
  template <class Model>
  [[nodiscard]] const Model* get_if() const {
    return std::get_if<Model>(engine_.get());
  }

  [[nodiscard]] const Catalog& catalog() const {
    return *ask<const Catalog*>("", [](const auto& model) { return &model.catalog(); });
  }

  /// `who` is a user's index or a `Visitor`, here and below.
  template <class Who = Visitor>
    requires std::integral<Who> || std::same_as<Who, Visitor>
  [[nodiscard]] Prediction predict(const Who& who, std::int64_t item) const {
    return ask<Prediction>("predictions",
                           [&](const auto& model) -> decltype(model.predict(who, item)) {
                             return model.predict(who, item);
                           });
  }

  [[nodiscard]] std::vector<Prediction> predict(std::span<const Pair> pairs,
                                                const Execution& execution = {}) const {
    return ask<std::vector<Prediction>>("predictions",
                                        [&](const auto& model) -> decltype(model.predict(pairs)) {
                                          return model.predict(pairs, execution);
                                        });
  }

  template <class Who = Visitor>
  [[nodiscard]] std::vector<Recommendation> recommend(const Who& who,
                                                      const ListOptions& options = {}) const {
    return std::visit([&](const auto& model) { return model.recommend(who, options); }, *engine_);
  }

  [[nodiscard]] std::vector<std::vector<Recommendation>> recommend_batch(
      std::span<const Index> users, const ListOptions& options = {},
      const Execution& execution = {}) const {
    return std::visit(
        [&](const auto& model) { return model.recommend_batch(users, options, execution); },
        *engine_);
  }

  [[nodiscard]] std::vector<std::vector<Recommendation>> recommend_batch(
      std::span<const Visitor> visitors, const ListOptions& options = {},
      const Execution& execution = {}) const {
    return std::visit(
        [&](const auto& model) { return model.recommend_batch(visitors, options, execution); },
        *engine_);
  }

  /// The nearest users to a user, or items to an item.
  [[nodiscard]] std::vector<Similar> similar(Axis axis, std::int64_t index,
                                             const ListOptions& options = {}) const {
    if (search_) return search_->one(axis, index, options);
    if (const Ease* ease = get_if<Ease>(); ease != nullptr && axis == Axis::items) {
      return ease->similar(index, options);
    }
    return ask<std::vector<Similar>>(
        axis == Axis::users ? "similar users" : "similar items",
        [&](const auto& model) -> decltype(model.similar(axis, index, options)) {
          return model.similar(axis, index, options);
        });
  }

  /// One such list for each user, or each item, across threads.
  [[nodiscard]] std::vector<std::vector<Similar>> similar_all(
      Axis axis, const ListOptions& options = {}, const Execution& execution = {}) const {
    if (search_) return search_->every(axis, options, execution);
    return detail::SimilarSearch::lists_of_rows(
        catalog().ratings.by(axis).rows(), options, execution,
        [&](Index row, const ListOptions& own) { return similar(axis, row, own); });
  }

  /// A model without neighbors gives its whole answer as the `base`, here and below.
  template <class Who = Visitor>
  [[nodiscard]] Explanation explain_prediction(const Who& who, std::int64_t item) const {
    if (const Knn* knn = get_if<Knn>()) return knn->explain_prediction(who, item);
    const float value = predict(who, item).value;
    return {value, value};
  }

  template <class Who = Visitor>
  [[nodiscard]] Explanation explain_recommendation(const Who& who, std::int64_t item) const {
    if (const Knn* knn = get_if<Knn>()) return knn->explain_recommendation(who, item);
    if (const Ease* ease = get_if<Ease>()) return ease->explain_recommendation(who, item);
    const Index only = detail::checked_or_unknown(item, catalog().ratings.items(), "item");
    const auto list = recommend(who, {.allow = std::vector{only}, .include_seen = true});
    return list.empty() ? Explanation{} : Explanation{list[0].score, list[0].score};
  }

 private:
  [[nodiscard]] static Recipe checked(const Recipe& recipe, Job job, Feedback feedback) {
    Recipes alone;
    alone[job] = recipe;
    return detail::resolve_all(alone, feedback)[job].value_or(Recipe{});
  }

  [[nodiscard]] bool has_graph_for(const Recipe& resolved, Job job) const {
    if (!detail::is_knn(resolved) || !detail::is_knn(recipe_)) return false;
    const Recipe search = detail::search_of(resolved);
    if (search != detail::search_of(asked_) && search != detail::search_of(recipe_)) return false;
    const auto held = detail::as_fitted(recipe_, job_).keep;
    const auto wanted = detail::as_fitted(resolved, job).keep;
    return job == Job::similar && resolved.keep == all ? held >= wanted : held == wanted;
  }

  std::shared_ptr<const detail::Engine> engine_;
  /// Before the fit added its estimates.
  Recipe asked_;
  Recipe recipe_;
  Job job_;
  std::shared_ptr<const detail::SimilarSearch> search_;
};

}  // namespace nearkin
