#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "nearkin/recommender/choose.hpp"
#include "nearkin/recommender/tune_moves.hpp"

namespace nearkin::detail {

/// Which recipes `tune` tries, as steps with the most promising first.
class TunePlan {
 public:
  using Step = std::function<void()>;

  TunePlan(const Validation& validation, Trials& trials, const Recipe& fixed,
           std::vector<Curve>& curves)
      : validation_{&validation}, trials_{&trials}, fixed_{fixed}, curves_{&curves} {
    if (validation.job() == Job::predict) {
      plan_ratings();
    } else {
      plan_lists();
    }
  }
  TunePlan(const TunePlan&) = delete;
  TunePlan& operator=(const TunePlan&) = delete;
  ~TunePlan() = default;

  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }

 private:
  using enum ModelKind;
  using enum Similarity;

  void plan_ratings() {
    const auto add_curves = [&](ModelKind model, std::initializer_list<Similarity> measures) {
      for (const Similarity measure : measures) {
        add_curve({.model = model, .similarity = measure}, {5, 10, 20, 40, 80, 160});
      }
    };
    add_curves(item_knn, {baseline_cosine});
    add_models({baseline});
    steps_.emplace_back([this] { refine_predictor(item_knn, 1); });
    add_curves(user_knn, {baseline_cosine});
    add_models({sgd, als});
    for (const ModelKind model : {item_knn, user_knn}) {
      add_curves(model, {pearson_baseline, mahalanobis, adjusted_cosine, centered_cosine, pearson,
                         cosine, jaccard, msd, euclidean, manhattan, minkowski});
    }
    for (const ModelKind model : {item_knn, user_knn}) {
      steps_.emplace_back([this, model] { try_policies(model); });
      steps_.emplace_back([this, model] { refine_predictor(model, leads(model) ? all : 0); });
    }
  }

  void plan_lists() {
    steps_.emplace_back([this] { try_default_ranker(); });
    add_models({popular, ease});
    const std::int64_t keep = longest_walk(validation_->train());
    for (const ModelKind model : {item_knn, user_knn}) {
      for (const Similarity measure : {rp3beta, cosine, asymmetric_cosine, jaccard}) {
        add_curve({.model = model, .similarity = measure, .keep = keep},
                  {10, 20, 50, 100, 200, 500});
      }
    }
    if (validation_->train().feedback() == Feedback::ratings) add_models({baseline, sgd, als});
    for (const ModelKind model : {ease, item_knn, user_knn}) {
      steps_.emplace_back([this, model] {
        if (const auto start = leader(model)) trials_->climb(start->recipe, list_moves(), 1);
      });
    }
  }

  void add_models(std::initializer_list<ModelKind> models) {
    for (const ModelKind model : models) {
      steps_.emplace_back([this, model] {
        if (fixed_.model.value_or(model) == model) trials_->run({.model = model});
      });
    }
  }

  void add_curve(const Recipe& family, std::vector<std::int64_t> ks) {
    steps_.emplace_back([this, family, ks = std::move(ks)] { draw_curve(family, ks); });
  }

  void draw_curve(Recipe family, const std::vector<std::int64_t>& ks) {
    family = overlay(family, fixed_);
    if (!family.model || !family.similarity) return;
    const std::string label = concat(name(*family.model), ' ', name(*family.similarity));
    if (std::ranges::find(*curves_, label, &Curve::label) != curves_->end()) return;
    const std::size_t place = curves_->size();
    for (const std::int64_t k : ks) {
      if (k < family.min_neighbors) continue;
      family.k = std::min(k, family.keep.value_or(all));
      const std::optional<Trial> trial = trials_->run(family);
      if (!trial || !is_knn(trial->recipe)) return;
      if (curves_->size() == place) curves_->push_back({label, trial->recipe});
      curves_->back().points.push_back({trial->recipe.k.value_or(k), trial->score});
      if (fixed_.k || family.k == family.keep) return;
    }
  }

  [[nodiscard]] std::optional<Trial> leader(ModelKind model) const {
    for (const Trial& trial : trials_->leaders()) {
      if (trial.recipe.model == model) return trial;
    }
    return {};
  }

  /// Whether it is the better of the two neighbor models so far.
  [[nodiscard]] bool leads(ModelKind model) const {
    const auto own = leader(model);
    const auto rival = leader(model == item_knn ? user_knn : item_knn);
    return own && (!rival || !trials_->is_better(*rival, *own));
  }

  void try_policies(ModelKind model) {
    const auto start = leader(model);
    if (!start) return;
    const Recipe plain{.model = model, .similarity = start->recipe.similarity};
    trials_->climb(overlay(plain, {.average = Average::simple}), vote_moves(), 1);
    for (const Center center : {Center::none, Center::mean, Center::zscore}) {
      trials_->run(overlay(plain, {.center = center}));
    }
  }

  /// Takes the first `count` of the moves that change the weights.
  void refine_predictor(ModelKind model, std::int64_t count) {
    constexpr int rounds = 3;
    std::optional<Trial> best = leader(model);
    if (best) best = trials_->climb(best->recipe, vote_moves(), rounds);
    std::vector<Move> moves =
        weight_moves(validation_->train().by(axis_of({.model = model})).rows());
    moves.resize(at_most(count, moves.size()));
    for (const Move& move : moves) {
      for (int repeat = 0; best && repeat < rounds; ++repeat) {
        Recipe next = best->recipe;
        move(next);
        const std::optional<Trial> trial = trials_->climb(next, vote_moves(), rounds);
        if (!trials_->is_step_up(trial, *best)) break;
        best = trial;
      }
    }
  }

  void try_default_ranker() {
    if (fixed_.model.value_or(ease) != ease) return;
    try {
      trials_->run(choose_ranker(validation_->train(), fixed_, validation_->fit_options()).recipe);
    } catch (const LimitExceeded&) {
      trials_->run(recipe_of(usual_mix));  // This is reported, if it passes the limit too.
    }
  }

  const Validation* validation_;
  Trials* trials_;
  Recipe fixed_;
  std::vector<Curve>* curves_;
  std::vector<Step> steps_;
};

}  // namespace nearkin::detail
