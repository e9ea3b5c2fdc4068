#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "nearkin/evaluation/ranking_accuracy.hpp"
#include "nearkin/models/ease.hpp"
#include "nearkin/similarity/asymmetric.hpp"

namespace nearkin::detail {

/// One setting of the default ranker. With neither weights nor a walk, it is `Popular`.
struct Mix {
  /// A place in `RankerTrial::lambdas`; unset for no learned weights.
  std::optional<std::size_t> lambda{};
  double discount = 0;
  /// The walk's share, its exponent on the target's popularity, and its length for each item.
  double blend = 0;
  double beta = 0;
  std::int64_t k = 100;

  bool operator==(const Mix&) const = default;
};

/// Lists from any `Mix` for a few users, at the cost of about one fit: the mixes share both
/// searches, and the λ share each item's counts.
class RankerTrial : public ListQueries<RankerTrial> {
 public:
  static constexpr std::array<double, 4> lambdas{30, 100, 300, 1000};
  /// These mattered little on hold-outs of eight public data sets.
  static constexpr EaseSettings fixed{.keep = 100, .shrink = 5};
  static constexpr double alpha = 0.7;

  /// It answers only for `users`, and for walks no longer than `options.k`.
  RankerTrial(const Ratings& ratings, std::span<const Index> users, EaseOptions options)
      : catalog_{Catalog::of(ratings, options.scale)} {
    options.keep = fixed.keep;
    options.shrink = fixed.shrink;
    const Rp3Beta walk{alpha, searched_beta};
    sources_ = choose_sources(ratings, walk, options);
    weights_.resize(sources_.entries.size() * lambdas.size());
    regress_items(ratings, sources_, lambdas, options.execution,
                  [&](Index target, std::span<const float> weights) {
                    std::copy(weights.begin(), weights.end(), weights_of(target).begin());
                  });
    walk_ = find_neighbors(ratings, Axis::items, walk,
                           {.keep = options.settings().k,
                            .rows = items_that_lead_on(ratings, users),
                            .limits = options.limits,
                            .execution = options.execution});
  }

  [[nodiscard]] const Catalog& catalog() const { return catalog_; }

  void use(const Mix& mix) {
    if (mix.lambda && mix.lambda != learned_lambda_) {
      for (Index target = 0; target < sources_.rows(); ++target) {
        set_weights(sources_.writable(target),
                    weights_of(target).subspan(*mix.lambda * sources_.sizes[target]));
      }
      learned_ = transpose(sources_, all);
      learned_lambda_ = mix.lambda;
    }
    discounts_ = popularity_discounts(catalog_.ratings, mix.discount);
    // The walk's rows stay cut as they were searched, which is near enough to compare exponents.
    reweighting_ = popularity_discounts(catalog_.ratings, mix.beta - searched_beta);
    mix_ = mix;
  }

 private:
  friend ListQueries;

  static constexpr double searched_beta = 0.25;

  /// The users' items that someone else has too. The others lead only back to the user's own.
  [[nodiscard]] static std::vector<Index> items_that_lead_on(const Ratings& ratings,
                                                             std::span<const Index> users) {
    std::vector<bool> is_held(ratings.items());
    for (const Index user : users) {
      for (const Index item : ratings.by_user()[user].indices) is_held[item] = true;
    }
    std::vector<Index> items;
    for (Index item = 0; item < ratings.items(); ++item) {
      if (is_held[item] && ratings.by_item().degree(item) > 1) items.push_back(item);
    }
    return items;
  }

  [[nodiscard]] std::span<float> weights_of(Index target) {
    return {weights_.data() + sources_.starts[target] * lambdas.size(),
            sources_.sizes[target] * lambdas.size()};
  }

  void offer_items(const History& history, ListBuilder& list, QueryScratch& scratch) const {
    const VectorView& own = history.ratings();
    const auto learned_from = [&](Index item) {
      return mix_.lambda ? learned_[item] : std::span<const Neighbor>{};
    };
    const auto walk_from = [&](Index item) {
      return walk_.nearest(item, mix_.blend > 0 ? mix_.k : 0);
    };
    std::size_t additions = 0;
    for (const Index item : own.indices) {
      additions += learned_from(item).size() + walk_from(item).size();
    }
    Tallies tallies{catalog_.ratings.items(), additions, scratch};
    const float* const reweighting = reweighting_.data();
    for (std::size_t entry = 0; entry < own.size(); ++entry) {
      const Index next = own.indices[std::min(entry + 1, own.size() - 1)];
      const float liking = catalog_.liking(own.values[entry]);
      tallies.add(learned_from(own.indices[entry]), liking * discounts_[own.indices[entry]],
                  learned_from(next));
      const std::span<const Neighbor> walk = walk_from(own.indices[entry]);
      const float walk_share = liking * static_cast<float>(mix_.blend);
      tallies.add(
          walk.size(),
          [=](std::size_t at) {
            const Index target = walk[at].index;
            return Neighbor{target, walk[at].similarity * walk_share * reweighting[target]};
          },
          [ahead = walk_from(next)](std::size_t at) NEARKIN_KERNEL { prefetch(ahead, at); });
    }
    tallies.offer(list);
  }

  Catalog catalog_;
  NeighborGraph sources_;
  Buffer<float> weights_;  // For each target, its sources' weights under each λ in turn.
  NeighborGraph walk_;

  Mix mix_;
  NeighborGraph learned_;
  std::optional<std::size_t> learned_lambda_;
  std::vector<float> discounts_;
  std::vector<float> reweighting_;
};

}  // namespace nearkin::detail
