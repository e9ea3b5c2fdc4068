#pragma once

#include <concepts>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "nearkin/recommender/any_model.hpp"
#include "nearkin/recommender/choose.hpp"

namespace nearkin {

/// One model for each job, all of the same ratings: `Recommender` without the ids.
class Models {
 public:
  /// Fits the recipe for each job. If it leaves the ranking model open, the data choose one.
  /// Throws `InvalidArgument`, before any work, for an option that no job would use.
  explicit Models(const Ratings& ratings, const Recipe& recipe = {}, const FitOptions& options = {})
      : Models{ratings, Recipes{recipe}, options} {}

  /// With a recipe for each job, as `recipe()` gives them.
  template <std::same_as<Recipes> PerJobRecipes>  // So that braces always make a `Recipe`.
  Models(const Ratings& ratings, const PerJobRecipes& recipes, const FitOptions& options = {})
      : ratings_{ratings} {
    fit(detail::select_jobs(recipes, options.jobs, ratings.feedback()), options);
  }

  /// Takes models that were loaded.
  Models(Ratings ratings, PerJob<AnyModel> models, std::string choice)
      : ratings_{std::move(ratings)}, models_{std::move(models)}, choice_{std::move(choice)} {}

  [[nodiscard]] const Ratings& ratings() const { return ratings_; }
  [[nodiscard]] bool serves(Job job) const { return models_[job].has_value(); }

  /// Throws `InvalidArgument` for a job that was not fitted.
  [[nodiscard]] const AnyModel& operator[](Job job) const {
    if (const auto& model = models_[job]) return *model;
    refuse(job);
  }

  /// The resolved recipe of each job.
  [[nodiscard]] Recipes recipe() const {
    Recipes recipes;
    for (const Job job : every_job) {
      if (const auto& model = models_[job]) recipes[job] = model->recipe();
    }
    return recipes;
  }

  /// What the data chose for `recommend`, and why. Empty if the recipe left nothing to choose.
  [[nodiscard]] const std::string& choice() const { return choice_; }

  /// The same models with nothing about any user. Throws `InvalidArgument` if one is user-user.
  [[nodiscard]] Models without_histories() const {
    Models bare = *this;
    std::map<const detail::Engine*, std::shared_ptr<const detail::Engine>> engines;
    for (const Job job : every_job) {
      auto& model = bare.models_[job];
      if (!model) continue;
      auto& engine = engines[model->engine().get()];
      if (!engine) {
        engine =
            std::make_shared<const detail::Engine>(detail::without_histories(*model->engine()));
      }
      model = AnyModel{engine, model->recipe(), job};
      bare.ratings_ = model->catalog().ratings;
    }
    return bare;
  }

 private:
  void fit(const Recipes& named, const FitOptions& options) {
    Recipes resolved = detail::resolve_all(named, ratings_.feedback());
    if (const auto& open = named[Job::recommend]; open && detail::leaves_choice(*open)) {
      RankerChoice chosen = choose_ranker(ratings_, *open, options);
      resolved[Job::recommend] = resolve(chosen.recipe, Job::recommend, ratings_.feedback());
      choice_ = std::move(chosen.why);
    }
    std::vector<AnyModel> fitted;
    for (const Job job : every_job) {
      const auto& recipe = resolved[job];
      if (!recipe) continue;
      fitted.push_back(AnyModel::fit(ratings_, *recipe, job, options, fitted));
      models_[job] = fitted.back();
    }
  }

  [[noreturn]] void refuse(Job job) const {
    for (const Job other_job : every_job) {
      const auto& model = models_[other_job];
      if (!model) continue;
      const auto why = detail::obstacle(model->recipe(), job, ratings_.feedback());
      if (why) throw InvalidArgument{*why};
    }
    throw InvalidArgument{
        detail::concat("this model was not fitted for ", name(job), "; fit it with that job")};
  }

  Ratings ratings_;
  PerJob<AnyModel> models_;
  std::string choice_;
};

/// The model that a `Recommender` with this recipe would hold for one job.
[[nodiscard]] inline AnyModel fit_model(const Ratings& ratings, const Recipe& recipe, Job job,
                                        FitOptions options = {}) {
  options.jobs = {job};
  return Models{ratings, recipe, options}[job];
}

}  // namespace nearkin
