#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "nearkin/recommender/recipe_values.hpp"

namespace nearkin {

/// One field of `Recipe`, as flags, recipe files and model files name it.
struct RecipeField {
  std::string_view name;
  std::string_view help;
  /// What a value looks like, such as "N|all". Empty for a switch, which takes true or false.
  std::string (*form)();
  /// Empty if the field is unset.
  std::optional<std::string> (*print)(const Recipe& recipe);
  /// Throws `InvalidArgument` for text that is no value of its type. Ranges are checked at the fit.
  void (*parse)(Recipe& recipe, std::string_view name, std::string_view text);

  void set(Recipe& recipe, std::string_view text) const { parse(recipe, name, text); }
};

namespace detail {

template <auto Member>
using TextOf = ValueText<typename std::remove_cvref_t<decltype(Recipe{}.*Member)>::value_type>;

template <auto Member, class Text = TextOf<Member>>
[[nodiscard]] constexpr RecipeField field(std::string_view name, std::string_view help) {
  return {name, help, Text::form,
          [](const Recipe& recipe) -> std::optional<std::string> {
            const auto& value = recipe.*Member;
            return value ? std::optional{Text::print(*value)} : std::nullopt;
          },
          [](Recipe& recipe, std::string_view own_name, std::string_view text) {
            recipe.*Member = Text::parse(own_name, text);
          }};
}

[[nodiscard]] constexpr auto list_recipe_fields() {
  using R = Recipe;
  return std::array{
      field<&R::textbook>("textbook",
                          "Start from the plain formulas: user-user, cosine, every "
                          "neighbor, and no centering, shrinkage or damping"),
      field<&R::model>("model", "The model, for every job"),
      field<&R::similarity>("similarity", "The measure that finds neighbors"),
      field<&R::p>("p", "Minkowski's power, 1 or more"),
      field<&R::over>("over", "The entries that a cosine's norms, or a distance, run over"),
      field<&R::distance_weight>("distance-weight", "How a distance becomes a similarity"),
      field<&R::weighting>("weighting", "How the plain cosine weighs entries"),
      field<&R::alpha>("alpha", "The source's weight in tversky, asymmetric-cosine and rp3beta"),
      field<&R::beta>("beta", "The target's weight in tversky and rp3beta"),
      field<&R::rank>("rank", "The rank of Mahalanobis's covariance"),
      field<&R::ridge>("ridge",
                       "What is added under a cosine's norms, to Mahalanobis's diagonal, "
                       "or to each vector's penalty in sgd and als"),
      field<&R::k, CountText>("k", "How many neighbors back a prediction or add to a sum"),
      field<&R::keep, CountText>("keep", "How many neighbors each user or item keeps"),
      field<&R::min_overlap>("min-overlap", "The fewest entries that neighbors must share"),
      field<&R::min_similarity>("min-similarity", "The least similarity, after shrinkage"),
      field<&R::shrink>("shrink",
                        "Multiplies a similarity over n shared entries by "
                        "(n-1)/(n-1+X); 0 is none"),
      field<&R::negative>("negative", "Keep negative similarities"),
      field<&R::cut>("cut", "Which item of a pair keeps the list of neighbors"),
      field<&R::rank_by>("rank-by", "Order lists by a sum of similarities, or by predicted rating"),
      field<&R::average>("average", "How the neighbors' ratings are averaged"),
      field<&R::damping>("damping", "Added to the divisor of a weighted average"),
      field<&R::power>("power", "A weighted average raises similarities to this power"),
      field<&R::gain>("gain", "Multiplies a weighted average of centered ratings"),
      field<&R::center>("center", "What is taken from ratings before they are averaged"),
      field<&R::min_neighbors>("min-neighbors", "With fewer, a prediction falls back"),
      field<&R::lambda>("lambda", "The penalty on the weights that ease learns"),
      field<&R::discount>("discount", "Ease divides an item's weights by its users to this power"),
      field<&R::blend>("blend", "Ease adds this many times the similarity to its weights"),
      field<&R::factors>("factors", "The factors of each user and item, in sgd and als"),
      field<&R::epochs>("epochs", "Passes over the ratings, in sgd and als"),
      field<&R::reg>("reg", "The penalty on factors for each rating, in sgd and als"),
      field<&R::learning_rate>("learning-rate", "The first epoch's step, in sgd"),
      field<&R::reg_user>("reg-user", "Regularizes the users' biases; estimated if unset"),
      field<&R::reg_item>("reg-item", "Regularizes the items' biases; estimated if unset"),
      field<&R::scale>("scale", "The ends of the rating scale; those of the data if unset"),
      field<&R::seed>("seed", "For whatever is random: factors, and the split that chooses"),
  };
}

}  // namespace detail

/// Every field of `Recipe`, in its order.
inline constexpr auto recipe_fields = detail::list_recipe_fields();

/// Throws `InvalidArgument`, with the nearest name, if there is no such field.
[[nodiscard]] inline const RecipeField& recipe_field(std::string_view name) {
  std::array<std::string_view, recipe_fields.size()> names{};
  std::transform(recipe_fields.begin(), recipe_fields.end(), names.begin(),
                 [](const RecipeField& field) { return field.name; });
  return recipe_fields[detail::find_name("the option", name, names)];
}

/// `base`, with the fields that `changes` sets in place of its own.
[[nodiscard]] inline Recipe overlay(Recipe base, const Recipe& changes) {
  for (const RecipeField& field : recipe_fields) {
    if (const auto text = field.print(changes)) field.set(base, *text);
  }
  return base;
}

/// The same for each job that has a recipe.
[[nodiscard]] inline Recipes overlay(Recipes base, const Recipe& changes) {
  for (const Job job : every_job) {
    if (auto& recipe = base[job]) recipe = overlay(*recipe, changes);
  }
  return base;
}

}  // namespace nearkin
