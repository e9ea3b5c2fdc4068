#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>

#include "nearkin/recommender/choose_contest.hpp"
#include "nearkin/recommender/model_options.hpp"

namespace nearkin {

struct RankerChoice {
  Recipe recipe;
  /// What was picked and on what evidence, in a sentence or two.
  std::string why;
};

namespace detail {

/// A long walk ranks a little better, where the catalog leaves room for it.
[[nodiscard]] inline std::int64_t longest_walk(const Ratings& ratings) {
  constexpr std::int64_t long_walk = 500;
  constexpr std::int64_t most_weights = 32'000'000;
  return long_walk * ratings.items() <= most_weights ? long_walk : usual_mix.k;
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
                .k = mix.k};
  if (!mix.lambda) return recipe;
  recipe.keep = RankerTrial::fixed.keep;
  recipe.shrink = RankerTrial::fixed.shrink;
  // Measured: ten times the users want from one to three times the ridge.
  recipe.lambda = std::round(RankerTrial::lambdas.at(*mix.lambda) * std::pow(share, -0.25));
  recipe.discount = mix.discount;
  recipe.blend = mix.blend;
  return recipe;
}

[[nodiscard]] inline std::string describe_ranker(const Recipe& recipe) {
  if (!recipe.beta) return "popular";
  const std::string walk =
      concat("rp3beta (beta ", *recipe.beta, ", k ", recipe.k.value_or(0), ")");
  if (!recipe.lambda || !recipe.blend) return "item-knn with " + walk;
  return concat("ease (lambda ", *recipe.lambda, ", discount ", recipe.discount.value_or(0),
                ") plus ", *recipe.blend, " times ", walk);
}

}  // namespace detail

/// Picks a model for lists, and its settings, by nDCG and recall at 20 on a hold-out of `ratings`:
/// `Ease` blended with the walk of `Rp3Beta`, the walk alone, or `Popular`. Only the seed and the
/// scale of `named` are read. The choice does not depend on threads or on the clock. It costs one
/// fit and some lists, and past 3e9 steps it runs on a sample of the users.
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
    const MixContest contest{
        list_holdout(sample, tested_entries, seed),
        ease_options({.k = longest_walk(ratings), .scale = named.scale}, options)};
    const auto rounded = [](double ndcg) { return std::round(ndcg * 1e3) / 1e3; };
    choice = {recipe_of(contest.best(), share),
              concat("nDCG@", MixContest::list_length, " is ", rounded(contest.best_ndcg()),
                     " on items held out from ", contest.users(), " users")};
    if (contest.best().blend > 0)
      choice.why += concat(", and popular has ", rounded(contest.popular_ndcg()));
  }
  if (choice.recipe.model != ModelKind::popular) choice.recipe.scale = named.scale;
  choice.why = concat("chose ", describe_ranker(choice.recipe), ": ", choice.why);
  return choice;
}

}  // namespace nearkin
