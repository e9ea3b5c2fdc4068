#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "nearkin/recommender/recipe_fields.hpp"

namespace nearkin {

/// One "name = value" line for each field that is set.
[[nodiscard]] inline std::string to_string(const Recipe& recipe) {
  std::string text;
  for (const RecipeField& field : recipe_fields) {
    if (const auto value = field.print(recipe)) {
      text += detail::concat(field.name, " = ", *value, '\n');
    }
  }
  return text;
}

/// Each job's lines, under a heading such as "[predict]".
[[nodiscard]] inline std::string to_string(const Recipes& recipes) {
  std::string text;
  for (const Job job : every_job) {
    if (const auto& recipe = recipes[job]) {
      text += detail::concat(text.empty() ? "[" : "\n[", name(job), "]\n", to_string(*recipe));
    }
  }
  return text;
}

namespace detail {

/// Calls `use` for each line that holds more than a comment, and adds its number to any error.
template <class Use>
void for_each_recipe_line(std::string_view text, Use use) {
  take(text, byte_order_mark);
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = take_while(text, [](char c) { return !is_line_end(c); });
    if (!take(text, "\r\n") && !text.empty()) text.remove_prefix(1);
    line = trim(line.substr(0, line.find('#')));
    try {
      if (!line.empty()) use(line);
    } catch (const InvalidArgument& error) {
      throw InvalidArgument{concat("line ", number, " of the recipe: ", error.what())};
    }
  }
}

inline void parse_setting(Recipe& recipe, std::string_view line) {
  const std::size_t equals = line.find('=');
  require(equals != std::string_view::npos, "the line", quote(line), "NAME = VALUE");
  const RecipeField& field = recipe_field(trim(line.substr(0, equals)));
  require(!field.print(recipe), field.name, "set twice", "one value");
  field.set(recipe, trim(line.substr(equals + 1)));
}

}  // namespace detail

/// Reads what `to_string(Recipe)` wrote, exactly. `#` starts a comment.
[[nodiscard]] inline Recipe parse_recipe(std::string_view text) {
  Recipe recipe;
  detail::for_each_recipe_line(text,
                               [&](std::string_view line) { detail::parse_setting(recipe, line); });
  return recipe;
}

/// Reads what either `to_string` wrote. Lines above the first heading are for every job; without
/// such lines, only the jobs that have a heading have a recipe.
[[nodiscard]] inline Recipes parse_recipes(std::string_view text) {
  Recipe common;
  Recipes recipes;
  Recipe* section = &common;
  detail::for_each_recipe_line(text, [&](std::string_view line) {
    if (!line.starts_with('[') || !line.ends_with(']')) {
      detail::parse_setting(*section, line);
      return;
    }
    auto& recipe = recipes[from_name<Job>(line.substr(1, line.size() - 2), "the job")];
    detail::require(!recipe, line, "repeated", "one heading for each job");
    section = &recipe.emplace();
  });
  if (common == Recipe{} && section != &common) return recipes;
  for (const Job job : every_job) recipes[job] = overlay(common, recipes[job].value_or(Recipe{}));
  return recipes;
}

}  // namespace nearkin
