#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "nearkin/data/group_by.hpp"
#include "nearkin/models/knn_predictor.hpp"
#include "nearkin/models/knn_state.hpp"
#include "nearkin/models/neighbor_sums.hpp"
#include "nearkin/models/queries.hpp"

namespace nearkin {

/// A nearest-neighbor model over users or items. `UserKnn` and `ItemKnn` are this class with their
/// choices in their types. Copies share the ratings and the graph.
///
/// Item-item, a prediction costs the user's history plus `keep`, and a list the history times `k`.
/// User-user, a prediction costs the item's ratings plus `keep`, and a list the histories of `k`
/// users; a `Visitor` adds a search, which costs the ratings of their items.
class Knn : public detail::RatingQueries<Knn> {
 public:
  using State = KnnState;

  /// `graph`, if given, stands in for the search; it must come from the same data and settings.
  template <Measure M, Policy P>
  Knn(const Ratings& ratings, Axis axis, const KnnOptions& options, const M& measure,
      const P& policy, std::shared_ptr<const NeighborGraph> graph = {})
      : Knn{fit(ratings, axis, options, measure, AveragingPolicy<P>, std::move(graph)),
            detail::make_weigher(policy), options.execution.simd} {}

  /// Restores a saved model. Throws `DataError` or `InvalidArgument` if the state is not sound.
  template <Measure M, Policy P>
  Knn(State state, const M& measure, const P& policy, const Execution& execution = {})
      : Knn{restore(std::move(state), measure, AveragingPolicy<P>, execution),
            detail::make_weigher(policy), execution.simd} {}

  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] const Catalog& catalog() const { return state_.catalog; }
  [[nodiscard]] const KnnSettings& settings() const { return state_.settings; }
  [[nodiscard]] const NeighborGraph& graph() const { return *state_.graph; }

  /// The nearest users to a user, or items to an item, from among the `keep` that the model holds.
  [[nodiscard]] std::vector<Similar> similar(std::int64_t index,
                                             const ListOptions& options = {}) const {
    return detail::list_similar(catalog(), graph(), index, options,
                                *detail::ScratchLease{pool(), options.workspace});
  }

  /// The neighbors behind `predict(who, item)`. `who` is a user or a `Visitor`.
  template <class Who = Visitor>
  [[nodiscard]] Explanation explain_prediction(const Who& who, std::int64_t item) const {
    require_ratings();
    return explain(history_of(who), checked_item(item), RankBy::prediction);
  }

  /// The neighbors behind an item's score in `recommend(who)`.
  template <class Who = Visitor>
  [[nodiscard]] Explanation explain_recommendation(const Who& who, std::int64_t item) const {
    return explain(history_of(who), checked_item(item), settings().rank_by);
  }

  /// The same neighbors under another `k` and policy, with no new search.
  template <AveragingPolicy P>
  [[nodiscard]] Knn with(std::int64_t k, const P& policy) const {
    Knn copy = *this;
    copy.state_.settings.k = k;
    copy.weigh_ = detail::make_weigher(policy);
    copy.settings().check(!catalog().holds_events());
    copy.index_sources();
    return copy;
  }

  /// An item-item model that holds nothing about any user, and so answers only for a `Visitor`.
  [[nodiscard]] Knn without_histories() const {
    detail::require(!by_user(), "the model", "user-user", "item-item, to leave out the histories");
    Knn copy = *this;
    copy.state_.catalog = catalog().without_histories();
    copy.state_.centering.biases.users = {};
    return copy;
  }

 private:
  friend ListQueries;
  friend RatingQueries;

  Knn(detail::KnnFit fitted, detail::Weigher weigh, Simd simd)
      : state_{std::move(fitted.state)}, weigh_{std::move(weigh)} {
    if (by_user()) live_ = std::make_shared<detail::LiveSearch>(std::move(fitted.scorer), simd);
    index_sources();
  }

  template <class M>
  static detail::KnnFit fit(const Ratings& ratings, Axis axis, const KnnOptions& options,
                            const M& measure, bool averages,
                            std::shared_ptr<const NeighborGraph> graph) {
    const bool predicts = averages && ratings.feedback() == Feedback::ratings;
    const KnnSettings settings = KnnSettings::of(options, axis, predicts, default_shrink(measure));
    const Vectors vectors{ratings, axis, settings.baseline, options.execution};
    auto scorer = detail::make_scorer(measure, vectors, settings.rules);
    return {detail::fit_knn(vectors, *scorer, settings, options, std::move(graph)), scorer};
  }

  template <class M>
  static detail::KnnFit restore(State state, const M& measure, bool averages,
                                const Execution& execution) {
    detail::check_state(state, averages && !state.catalog.holds_events());
    if (state.settings.axis == Axis::items) return {std::move(state), nullptr};
    const Vectors vectors{state.catalog.ratings, Axis::users, state.settings.baseline, execution};
    auto scorer = detail::make_scorer(measure, vectors, state.settings.rules);
    return {std::move(state), std::move(scorer)};
  }

  /// A list adds up rows by source, so lists that were cut by target are turned around.
  void index_sources() {
    if (graph().cut == Cut::source) return;
    by_source_ = std::make_shared<NeighborGraph>(detail::transpose(graph(), settings().k));
  }

  [[nodiscard]] bool by_user() const { return settings().axis == Axis::users; }
  [[nodiscard]] const NeighborGraph& sources() const { return by_source_ ? *by_source_ : graph(); }
  [[nodiscard]] std::int64_t source_cut() const { return by_source_ ? all : settings().k; }

  [[nodiscard]] detail::KnnPredictor predictor(const VectorView& ratings,
                                               detail::QueryScratch& scratch) const {
    if (!weigh_) throw InvalidArgument{"a sum of similarities predicts no rating; use recommend"};
    return {{catalog(), settings(), state_.centering, weigh_}, ratings, graph().rows(), scratch};
  }

  /// The stored vector of a user or an item, which may be `unknown`.
  [[nodiscard]] VectorView stored(Axis axis, Index index) const {
    return index == unknown ? VectorView{} : catalog().ratings.by(axis)[index];
  }

  [[nodiscard]] detail::Subject stored_subject(Index row) const {
    if (by_user() ? stored(Axis::users, row).empty() : !catalog().knows_item(row)) return {};
    return {graph()[row], state_.centering.at(row), true};
  }

  /// User-user. `found` holds a visitor's neighbors.
  [[nodiscard]] detail::Subject user_subject(const detail::History& history, std::int64_t keep,
                                             std::vector<Neighbor>& found,
                                             detail::QueryScratch& scratch) const {
    const VectorView& ratings = history.ratings();
    if (ratings.row != unknown || ratings.empty()) return stored_subject(ratings.row);
    found = live_->nearest(ratings, keep, history.user(), scratch.search);
    return {found, state_.centering.of(ratings), true};
  }

  [[nodiscard]] std::span<const Neighbor> nearest_users(const detail::History& history,
                                                        std::vector<Neighbor>& found,
                                                        detail::QueryScratch& scratch) const {
    const std::int64_t k = std::min(settings().k, settings().keep);
    const std::span<const Neighbor> neighbors = user_subject(history, k, found, scratch).neighbors;
    return neighbors.first(detail::at_most(k, neighbors.size()));
  }

  [[nodiscard]] Prediction predict_one(const detail::History& history, Index item,
                                       detail::QueryScratch& scratch,
                                       Explanation* explanation = nullptr) const {
    std::vector<Neighbor> found;
    const detail::Subject subject =
        by_user() ? user_subject(history, settings().keep, found, scratch) : stored_subject(item);
    return predictor(by_user() ? stored(Axis::items, item) : history.ratings(), scratch)
        .predict(subject, explanation);
  }

  /// Pairs that share their ballots are done together.
  void predict_many(std::span<const Pair> pairs, std::span<Prediction> results,
                    const Execution& execution) const {
    const Axis holders = other(settings().axis);
    const Index count = catalog().ratings.by(holders).rows();
    const auto holder = [&](std::size_t at) { return by_user() ? pairs[at].item : pairs[at].user; };
    // Sorting costs `count`, which a few pairs would not earn back.
    detail::Buffer<std::size_t> order;
    if (pairs.size() > count / 16) {
      order =
          detail::group_by(
              pairs.size(), count + 1, [&](std::size_t at) { return std::min(holder(at), count); },
              [](std::size_t at) { return at; }, execution)
              .elements;
    }
    const auto pair_at = [&](std::size_t rank) { return order.empty() ? rank : order[rank]; };
    const auto predict_run = [&](std::size_t rank, std::size_t last) {
      const detail::ScratchLease scratch{pool()};
      while (rank < last) {
        const Index shared = holder(pair_at(rank));
        const detail::KnnPredictor ballots = predictor(stored(holders, shared), *scratch);
        for (; rank < last && holder(pair_at(rank)) == shared; ++rank) {
          const Pair& pair = pairs[pair_at(rank)];
          results[pair_at(rank)] =
              ballots.predict(stored_subject(by_user() ? pair.user : pair.item));
        }
      }
    };
    constexpr std::size_t pairs_per_task = 2048;
    detail::parallel_chunks(execution, "predicting", pairs.size(), pairs_per_task, predict_run);
  }

  void offer_items(const detail::History& history, detail::ListBuilder& list,
                   detail::QueryScratch& scratch) const {
    std::vector<Neighbor> found;
    if (settings().rank_by == RankBy::prediction) {
      offer_predictions(history, list, scratch);
    } else if (by_user()) {
      detail::offer_user_sums(catalog(), nearest_users(history, found, scratch), list, scratch);
    } else {
      detail::offer_item_sums(catalog(), sources(), source_cut(), history.ratings(), list, scratch);
    }
  }

  void offer_predictions(const detail::History& history, detail::ListBuilder& list,
                         detail::QueryScratch& scratch) const {
    const auto offer_each = [&](auto predict_item) {
      for (const Index item : catalog().by_popularity) {
        const Prediction prediction = predict_item(item);
        if (prediction.is_fallback()) continue;
        list.offer(item, prediction.value, prediction.neighbors, Source::neighbors);
      }
    };
    if (by_user()) {
      std::vector<Neighbor> found;
      const detail::Subject user = user_subject(history, settings().keep, found, scratch);
      offer_each(
          [&](Index item) { return predictor(stored(Axis::items, item), scratch).predict(user); });
    } else {
      const detail::KnnPredictor ballots = predictor(history.ratings(), scratch);
      offer_each([&](Index item) { return ballots.predict(stored_subject(item)); });
    }
  }

  [[nodiscard]] Explanation explain(const detail::History& history, Index item,
                                    RankBy score) const {
    const detail::ScratchLease scratch{pool()};
    if (score == RankBy::prediction) {
      Explanation explanation;
      (void)predict_one(history, item, *scratch, &explanation);
      detail::order_parts(explanation);
      return explanation;
    }
    std::vector<Neighbor> found;
    if (by_user()) {
      return detail::explain_user_sum(catalog(), nearest_users(history, found, *scratch), item);
    }
    return detail::explain_item_sum(catalog(), sources(), source_cut(), history.ratings(), item);
  }

  State state_;
  detail::Weigher weigh_;
  std::shared_ptr<const NeighborGraph> by_source_;
  std::shared_ptr<const detail::LiveSearch> live_;
};

}  // namespace nearkin
