#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "nearkin/models/ease/weights.hpp"
#include "nearkin/models/neighbor_sums.hpp"
#include "nearkin/models/queries.hpp"

namespace nearkin {

/// Item-item with learned weights. For each item j and its `keep` nearest items N, the weights
/// solve (G_NN + λI) w = G_Nj, where G counts the users that two items share. With every item kept
/// this is EASE (Steck 2019). An item's score is Σ weight × liking over the user's items, and only
/// positive scores are listed. `EaseOptions` can discount popular items and blend in similarities.
///
/// A fit costs one search, and for each item its sources' entries plus keep³/6. A list costs the
/// weights of the user's items, `keep` each on average. Copies share the ratings and the weights.
class Ease : public detail::ListQueries<Ease> {
 public:
  struct State {
    Catalog catalog;
    EaseSettings settings;
    /// Row i holds the items that item i adds to, the largest weight first.
    std::shared_ptr<const NeighborGraph> graph;
  };

  /// `measure` says which items are nearest; by default, the cosine of their sets of users.
  template <Measure M = detail::SetCosine>
  explicit Ease(const Ratings& ratings, const EaseOptions& options = {}, const M& measure = {})
      : state_{Catalog::of(ratings, options.scale), options.settings(), nullptr} {
    settings().check();
    state_.graph =
        std::make_shared<NeighborGraph>(detail::learn_weights(ratings, measure, options));
  }

  /// Restores a saved model. Throws `DataError` or `InvalidArgument` if the state is not sound.
  explicit Ease(State state) : state_{std::move(state)} {
    settings().check();
    if (!state_.graph || graph().axis != Axis::items || graph().cut != Cut::source) {
      throw DataError{"the model's weights must be between items, by source"};
    }
    detail::check_graph(graph(), catalog().ratings.items());
  }

  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] const Catalog& catalog() const { return state_.catalog; }
  [[nodiscard]] const EaseSettings& settings() const { return state_.settings; }
  [[nodiscard]] const NeighborGraph& graph() const { return *state_.graph; }

  /// The items that this one adds most to. The similarity is the weight, and is positive.
  [[nodiscard]] std::vector<Similar> similar(std::int64_t item,
                                             const ListOptions& options = {}) const {
    std::vector<Similar> found = detail::list_similar(
        catalog(), graph(), item, options, *detail::ScratchLease{pool(), options.workspace});
    while (!found.empty() && found.back().similarity <= 0) found.pop_back();
    return found;
  }

  /// The user's items behind an item's score in `recommend(who)`. `who` is a user or a `Visitor`.
  template <class Who = Visitor>
  [[nodiscard]] Explanation explain_recommendation(const Who& who, std::int64_t item) const {
    return detail::explain_item_sum(catalog(), graph(), all, history_of(who).ratings(),
                                    checked_item(item));
  }

  /// The same model with nothing about any user, so that it answers only for a `Visitor`.
  [[nodiscard]] Ease without_histories() const {
    Ease copy = *this;
    copy.state_.catalog = catalog().without_histories();
    return copy;
  }

 private:
  friend ListQueries;

  void offer_items(const detail::History& history, detail::ListBuilder& list,
                   detail::QueryScratch& scratch) const {
    detail::offer_item_sums(catalog(), graph(), all, history.ratings(), list, scratch);
  }

  State state_;
};

}  // namespace nearkin
