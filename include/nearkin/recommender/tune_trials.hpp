#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "nearkin/recommender/tune_validation.hpp"

namespace nearkin::detail {

/// A step from one resolved recipe to a nearby one. It leaves alone the fields that are unset.
using Move = std::function<void(Recipe&)>;

/// Tries recipes under the fields that the user fixed, each once, and remembers how they did.
class Trials {
 public:
  Trials(Validation& validation, const Recipe& fixed) : validation_{&validation}, fixed_{fixed} {}

  [[nodiscard]] std::size_t size() const { return trials_.size(); }
  [[nodiscard]] const std::vector<Skipped>& skipped() const { return skipped_; }

  [[nodiscard]] bool is_better(const Trial& a, const Trial& b) const {
    return validation_->job() == Job::predict ? a.score < b.score : a.score > b.score;
  }

  /// A smaller lead is noise, and not worth the steps that would follow it.
  [[nodiscard]] bool is_step_up(const std::optional<Trial>& next, const Trial& from) const {
    constexpr double least_share = 5e-5;
    return next && is_better(*next, from) &&
           std::abs(next->score - from.score) > least_share * from.score;
  }

  /// Gives nothing if the recipe has no use for a fixed field, or cannot be fitted.
  std::optional<Trial> run(const Recipe& candidate) {
    const std::optional<Recipe> recipe = resolved(candidate);
    if (!recipe) return {};
    const auto is_it = [&](const auto& earlier) { return earlier.recipe == *recipe; };
    if (const auto known = std::ranges::find_if(trials_, is_it); known != trials_.end()) {
      return *known;
    }
    if (std::ranges::any_of(skipped_, is_it)) return {};
    try {
      return trials_.emplace_back(validation_->score(*recipe));
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      skipped_.push_back({*recipe, error.what()});
      if (!first_failure_) first_failure_ = std::current_exception();
      return {};
    }
  }

  /// From `start`, repeats each move while it helps, and goes through them all `rounds` times.
  std::optional<Trial> climb(const Recipe& start, std::span<const Move> moves, int rounds) {
    constexpr int most_repeats = 5;
    std::optional<Trial> best = run(start);
    if (!best) return {};
    for (int round = 0; round < rounds; ++round) {
      for (const Move& move : moves) {
        for (int repeat = 0; repeat < most_repeats; ++repeat) {
          Recipe next = best->recipe;
          move(next);
          const std::optional<Trial> trial = run(next);
          if (!is_step_up(trial, *best)) break;
          best = trial;
        }
      }
    }
    return best;
  }

  /// The best of each model, measure, average and centering, best first; of equals, the earlier.
  [[nodiscard]] std::vector<Trial> leaders() const {
    const auto kind = [](const Trial& trial) {
      const Recipe& recipe = trial.recipe;
      return std::tuple{recipe.model, recipe.similarity, recipe.weighting, recipe.average,
                        recipe.center};
    };
    std::vector<Trial> leaders;
    for (const Trial& trial : trials_) {
      const auto rival = std::ranges::find(leaders, kind(trial), kind);
      if (rival != leaders.end() && !is_better(trial, *rival)) continue;
      if (rival != leaders.end()) leaders.erase(rival);
      const auto is_worse = [&](const Trial& other) { return is_better(trial, other); };
      leaders.insert(std::ranges::find_if(leaders, is_worse), trial);
    }
    return leaders;
  }

  /// Throws what stood in the way, if no recipe has a score.
  void require_one() const {
    if (!trials_.empty()) return;
    std::rethrow_exception(first_failure_ ? first_failure_ : first_misfit_);
  }

 private:
  [[nodiscard]] std::optional<Recipe> resolved(const Recipe& candidate) {
    const Job job = validation_->job();
    const Feedback feedback = validation_->train().feedback();
    try {
      // Resolving drops those of the candidate's own fields that the fixed ones make idle.
      Recipes named;
      named[job] = overlay(resolve(overlay(candidate, fixed_), job, feedback), fixed_);
      return resolve_all(named, feedback)[job];
    } catch (const InvalidArgument&) {
      if (!first_misfit_) first_misfit_ = std::current_exception();
      return {};
    }
  }

  Validation* validation_;
  Recipe fixed_;
  std::vector<Trial> trials_;
  std::vector<Skipped> skipped_;
  std::exception_ptr first_failure_;
  std::exception_ptr first_misfit_;
};

}  // namespace nearkin::detail
