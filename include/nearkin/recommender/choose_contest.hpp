#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "nearkin/recommender/choose_split.hpp"
#include "nearkin/recommender/choose_trial.hpp"

namespace nearkin::detail {

/// What stands unless the validation users show something better.
inline constexpr Mix usual_mix{.lambda = 1, .discount = 0.15, .blend = 0.5, .beta = 0.3};

/// Where users have most of the catalog, the gaps say more about how the data were gathered than
/// about taste. Learned weights would fit those gaps, and a hold-out has the same ones.
[[nodiscard]] inline bool is_nearly_full(const Split& split) {
  const TestableUsers users{split.train};
  double items = 0;
  for (Index item = 0; item < split.train.items(); ++item) {
    items += split.train.by_item().degree(item) > 0 ? 1 : 0;
  }
  return 2 * static_cast<double>(users.entries + split.test.size()) >
         static_cast<double>(users.count) * items;
}

/// Changes one setting of the best mix at a time, and keeps each change that helps the same
/// validation users.
class MixContest {
 public:
  static constexpr std::int64_t list_length = 20;

  /// `options.k` is the longest walk to try.
  MixContest(const Split& split, const EaseOptions& options)
      : test_{split.train,
              split.test,
              {.n = list_length,
               .relevant = liked_from(split.test),
               .fill = true,
               .execution = options.execution}},
        trial_{split.train, test_.users(), options},
        popular_{entrant({})},
        best_{popular_} {
    if (is_nearly_full(split)) {
      for (const double beta : {0.0, 0.15, 0.3}) challenge(entrant({.blend = 1, .beta = beta}));
      return;
    }
    best_ = entrant(usual_mix);
    for (std::size_t lambda = 0; lambda < RankerTrial::lambdas.size(); ++lambda) {
      vary([&](Mix& mix) { mix.lambda = lambda; }, usual_mix);
    }
    vary([&](Mix& mix) { mix.k = options.settings().k; }, best());
    vary_walk();
    vary([](Mix& mix) { mix.discount = 0.3; }, best());
    // A discount makes the learned weights smaller, which shifts the balance with the walk.
    if (best().discount > usual_mix.discount) vary_walk();
    challenge(entrant({.blend = 1, .beta = best().beta, .k = best().k}));
    challenge(popular_);
  }

  [[nodiscard]] const Mix& best() const { return best_.mix; }
  [[nodiscard]] double best_ndcg() const { return best_.ndcg; }
  [[nodiscard]] double popular_ndcg() const { return popular_.ndcg; }
  [[nodiscard]] std::size_t users() const { return test_.users().size(); }

 private:
  struct Entrant {
    Mix mix;
    double ndcg = 0;
    /// For each user, nDCG plus recall: the order of the list's top, and all that it finds.
    std::vector<double> merits{};
  };

  [[nodiscard]] Entrant entrant(const Mix& mix) {
    trial_.use(mix);
    Entrant result{mix};
    for (const auto& metrics : test_.score_each(test_.recommend(trial_))) {
      result.ndcg += metrics.ndcg / static_cast<double>(users());
      result.merits.push_back(metrics.ndcg + metrics.recall);
    }
    return result;
  }

  template <class Change>
  void vary(Change change, const Mix& from) {
    Mix mix = from;
    change(mix);
    if (mix != from) challenge(entrant(mix));
  }

  void vary_walk() {
    // A lower beta makes the walk's weights larger, so it goes with a lower blend.
    constexpr std::array<std::pair<double, double>, 7> walks{
        {{1.5, 0.3}, {0.1, 0.3}, {0.5, 0.45}, {2, 0.45}, {0.25, 0.1}, {0.6, 0.15}, {0.1, 0}}};
    for (const auto& walk : walks) {
      vary([&](Mix& mix) { std::tie(mix.blend, mix.beta) = walk; }, best());
    }
  }

  /// It takes over if it leads by more than half the standard error of the users' differences.
  void challenge(const Entrant& other) {
    std::vector<double> leads = other.merits;
    for (std::size_t at = 0; at < leads.size(); ++at) leads[at] -= best_.merits[at];
    const Summary lead = summarize(leads).value_or(Summary{});
    if (!lead.deviation) return;
    if (2 * lead.mean > *lead.deviation / std::sqrt(static_cast<double>(users()))) best_ = other;
  }

  RankingTest test_;
  RankerTrial trial_;
  Entrant popular_;
  Entrant best_;
};

}  // namespace nearkin::detail
