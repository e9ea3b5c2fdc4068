#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "nearkin/recommender/choose_split.hpp"
#include "nearkin/recommender/choose_trial.hpp"
#include "nearkin/recommender/model_options.hpp"

namespace nearkin {

struct RankerChoice {
  Recipe recipe;
  /// What was picked and on what evidence, in a sentence or two.
  std::string why;
};

namespace detail {

/// What stands unless the validation users show something better.
inline constexpr Mix usual_mix{.lambda = 1, .blend = 0.5, .beta = 0.3};

/// Holds the best mix so far, and tries others against it on the same users.
class MixContest {
 public:
  static constexpr std::int64_t list_length = 20;

  MixContest(const Split& split, const EaseOptions& options)
      : test_{split.train,
              split.test,
              {.n = list_length,
               .relevant = liked_from(split.test),
               .fill = true,
               .execution = options.execution}},
        trial_{split.train, test_.users(), options},
        best_gains_{gains(best_)} {}

  [[nodiscard]] const Mix& best() const { return best_; }
  [[nodiscard]] double best_ndcg() const { return mean(best_gains_).value_or(0); }
  [[nodiscard]] std::size_t users() const { return best_gains_.size(); }

  /// Returns the mix's nDCG. It takes over if it leads by more than the standard error of the
  /// users' differences.
  double challenge(const Mix& mix) {
    std::vector<double> own = gains(mix);
    const double ndcg = mean(own).value_or(0);
    std::vector<double> leads = own;
    for (std::size_t at = 0; at < leads.size(); ++at) leads[at] -= best_gains_[at];
    const Summary lead = summarize(leads).value_or(Summary{});
    if (lead.mean > lead.deviation.value_or(1) / std::sqrt(static_cast<double>(users()))) {
      best_ = mix;
      best_gains_ = std::move(own);
    }
    return ndcg;
  }

 private:
  [[nodiscard]] std::vector<double> gains(const Mix& mix) {
    trial_.use(mix);
    std::vector<double> each;
    for (const auto& metrics : test_.score_each(test_.recommend(trial_))) {
      each.push_back(metrics.ndcg);
    }
    return each;
  }

  RankingTest test_;
  RankerTrial trial_;
  Mix best_ = usual_mix;
  std::vector<double> best_gains_;
};

/// Tries λ, then the walk's part, then each model alone. Returns the nDCG of `Popular`.
inline double run_contest(MixContest& contest) {
  for (std::size_t lambda = 0; lambda < RankerTrial::lambdas.size(); ++lambda) {
    if (lambda == usual_mix.lambda) continue;
    contest.challenge({lambda, usual_mix.blend, usual_mix.beta});
  }
  // A lower beta makes the walk's weights larger, so it goes with a lower blend.
  constexpr std::array<std::array<double, 2>, 7> walks{
      {{1.5, 0.3}, {0.1, 0.3}, {0.5, 0.45}, {2, 0.45}, {0.1, 0.15}, {0.5, 0.15}, {0.1, 0}}};
  const auto lambda = contest.best().lambda;
  for (const auto& [blend, beta] : walks) contest.challenge({lambda, blend, beta});
  for (const double beta : {0.0, 0.2, 0.45}) contest.challenge({{}, 1, beta});
  return contest.challenge({});
}

/// The share of the users on which the trial stays within its budget of work.
[[nodiscard]] inline double affordable_share(const Ratings& ratings) {
  constexpr double budget = 3e9;
  constexpr double regression_steps_per_entry = 500;
  double work = regression_steps_per_entry * static_cast<double>(ratings.size());
  for (Index user = 0; user < ratings.users(); ++user) {
    work += std::pow(static_cast<double>(ratings.by_user().degree(user)), 2);
  }
  return budget / std::max(budget, work);
}

/// `share` is that of the users on which the mix was tried.
[[nodiscard]] inline Recipe recipe_of(const Mix& mix, double share = 1) {
  if (mix.blend <= 0) return {.model = ModelKind::popular};
  Recipe recipe{.model = mix.lambda ? ModelKind::ease : ModelKind::item_knn,
                .similarity = Similarity::rp3beta,
                .alpha = RankerTrial::alpha,
                .beta = mix.beta,
                .keep = RankerTrial::fixed.keep};
  if (!mix.lambda) return recipe;
  recipe.shrink = RankerTrial::fixed.shrink;
  recipe.lambda = std::round(RankerTrial::lambdas.at(*mix.lambda) / std::sqrt(share));
  recipe.discount = RankerTrial::fixed.discount;
  recipe.blend = mix.blend;
  return recipe;
}

[[nodiscard]] inline std::string describe_ranker(const Recipe& recipe) {
  if (!recipe.beta) return "popular";
  const std::string walk = concat("rp3beta (beta ", *recipe.beta, ")");
  if (!recipe.lambda || !recipe.blend) return "item-knn with " + walk;
  return concat("ease (lambda ", *recipe.lambda, ") plus ", *recipe.blend, " times ", walk);
}

}  // namespace detail

/// Picks a model for lists, and its settings, by nDCG@20 on a hold-out of `ratings`: `Ease` blended
/// with the walk of `Rp3Beta`, the walk alone, or `Popular`. Only the seed and the scale of `named`
/// are read. The choice does not depend on threads or on the clock. It costs about one fit, and
/// past 3e9 steps it runs on a sample of the users.
[[nodiscard]] inline RankerChoice choose_ranker(const Ratings& ratings, const Recipe& named = {},
                                                const FitOptions& options = {}) {
  using namespace detail;
  constexpr std::size_t fewest_users = 50;
  constexpr double tested_entries = 120'000;
  const std::uint64_t seed = named.seed.value_or(0);
  const double share = affordable_share(ratings);
  const Ratings sample = sample_users(ratings, share, seed);

  RankerChoice choice{recipe_of(usual_mix), "too few users have two items to compare models on"};
  if (TestableUsers{sample}.count >= fewest_users) {
    MixContest contest{list_holdout(sample, tested_entries, seed),
                       ease_options({.scale = named.scale}, options)};
    const double popular = run_contest(contest);
    const auto rounded = [](double ndcg) { return std::round(ndcg * 1e3) / 1e3; };
    choice = {recipe_of(contest.best(), share),
              concat("nDCG@", MixContest::list_length, " is ", rounded(contest.best_ndcg()),
                     " on items held out from ", contest.users(), " users")};
    if (contest.best().blend > 0) choice.why += concat(", and popular has ", rounded(popular));
  }
  if (choice.recipe.model != ModelKind::popular) choice.recipe.scale = named.scale;
  choice.why = concat("chose ", describe_ranker(choice.recipe), ": ", choice.why);
  return choice;
}

}  // namespace nearkin
