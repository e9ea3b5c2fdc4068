#pragma once

#include <string>
#include <string_view>

#include "nearkin/recommender/recipe.hpp"
#include "report.hpp"

// Recipes as the program prints them, and back.

namespace nearkin::cli {

/// An object of the fields that are set.
[[nodiscard]] Json json_of(const Recipe& recipe);
/// One such object for each job.
[[nodiscard]] Json json_of(const Recipes& recipes);

/// The flags that give this recipe, such as "--model item-knn -k 20".
[[nodiscard]] std::string flags_of(const Recipe& recipe);

/// Reads `name = value` lines, a recipe as JSON, or the whole JSON output of a command.
[[nodiscard]] Recipes recipes_from(std::string_view text);

}  // namespace nearkin::cli
