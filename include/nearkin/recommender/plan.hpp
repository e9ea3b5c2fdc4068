#pragma once

#include <algorithm>
#include <span>
#include <string>

#include "nearkin/recommender/recipe_fields.hpp"
#include "nearkin/recommender/resolve.hpp"

namespace nearkin::detail {

/// The recipes of the jobs that are asked for; or, if none is, of all that can be done.
[[nodiscard]] inline Recipes select_jobs(const Recipes& named, std::span<const Job> jobs,
                                         Feedback feedback) {
  Recipes selected;
  for (const Job job : jobs) {
    if (!named[job]) throw InvalidArgument{concat("the recipe has no part for ", name(job))};
    selected[job] = named[job];
  }
  if (!jobs.empty()) return selected;
  std::string last_obstacle = "the recipe is for no job";
  for (const Job job : every_job) {
    const auto& recipe = named[job];
    if (!recipe) continue;
    const auto why = obstacle(*recipe, job, feedback);
    last_obstacle = why.value_or(last_obstacle);
    if (!why) selected[job] = recipe;
  }
  if (selected == Recipes{}) throw InvalidArgument{last_obstacle};
  return selected;
}

/// Such as "item-knn with cosine, weighted average".
[[nodiscard]] inline std::string outline(const Recipe& resolved) {
  std::string text{resolved.model ? name(*resolved.model) : ""};
  if (resolved.similarity) text += concat(" with ", name(*resolved.similarity));
  if (resolved.average) text += concat(" and a ", name(*resolved.average), " average");
  if (resolved.center) text += concat(", center ", name(*resolved.center));
  return resolved.rank_by == RankBy::sum ? text + ", ranked by sum" : text;
}

[[noreturn]] inline void refuse_unused(std::string_view field, std::string_view value,
                                       const Recipes& resolved, Feedback feedback) {
  std::string message = concat(field, " is ", value, ", but it would change nothing");
  if (feedback == Feedback::events) message += " on events";
  std::string_view separator = ": ";
  for (const Job job : every_job) {
    const auto& recipe = resolved[job];
    if (!recipe) continue;
    message += concat(separator, name(job), " uses ", outline(*recipe));
    separator = "; ";
  }
  throw InvalidArgument{message + ". Leave it out, or name a model or a measure that has it"};
}

/// Resolves each job's recipe. Throws `InvalidArgument` for an option that no job would use.
[[nodiscard]] inline Recipes resolve_all(const Recipes& named, Feedback feedback) {
  Recipes resolved;
  for (const Job job : every_job) {
    if (const auto& recipe = named[job]) resolved[job] = resolve(*recipe, job, feedback);
  }
  for (const Job job : every_job) {
    Recipe options = named[job].value_or(Recipe{});
    // Like the number of threads, these two may be given whatever the model.
    options.textbook.reset();
    options.seed.reset();
    for (const RecipeField& field : recipe_fields) {
      const auto value = field.print(options);
      const auto uses = [&](Job user) {
        const auto& recipe = resolved[user];
        return recipe && field.print(*recipe) == value;
      };
      if (value && std::none_of(every_job.begin(), every_job.end(), uses)) {
        refuse_unused(field.name, *value, resolved, feedback);
      }
    }
  }
  return resolved;
}

/// Whether a recipe leaves the choice of a ranking model, and of its settings, to the data.
[[nodiscard]] inline bool leaves_choice(const Recipe& named) {
  return !named.model && model_for(named, Job::recommend) == ModelKind::ease && !named.keep &&
         !named.lambda && !named.discount && !named.blend;
}

}  // namespace nearkin::detail
