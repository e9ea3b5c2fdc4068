#include "recipes.hpp"

#include "nearkin/recommender/recipe_text.hpp"

namespace nearkin::cli {
namespace {

void set_from_json(Recipe& recipe, const std::string& name, const Json& value) {
  const RecipeField& field = recipe_field(name);
  if (value.is_null()) return;
  std::string text = value.is_string() ? value.get<std::string>() : value.dump();
  // Other tools turn 20 into 20.0.
  if (value.is_number() && text.ends_with(".0")) text.resize(text.size() - 2);
  field.set(recipe, text);
}

/// The same recipe as `name = value` lines.
std::string lines_of(Json recipe) {
  if (recipe.is_array() && !recipe.empty()) recipe = Json(recipe.front());
  if (recipe.contains("recipe")) recipe = Json(recipe["recipe"]);
  if (!recipe.is_object()) throw InvalidArgument{"the JSON holds no recipe; expected an object"};
  Recipe common;
  Recipes jobs;
  for (const auto& member : recipe.items()) {
    if (!member.value().is_object()) {
      set_from_json(common, member.key(), member.value());
      continue;
    }
    Recipe& own = jobs[from_name<Job>(member.key(), "the job")].emplace();
    for (const auto& field : member.value().items()) set_from_json(own, field.key(), field.value());
  }
  return to_string(common) + to_string(jobs);
}

}  // namespace

Json json_of(const Recipe& recipe) {
  Json fields = Json::object();
  for (const RecipeField& field : recipe_fields) {
    const auto text = field.print(recipe);
    if (!text) continue;
    const Json literal = Json::parse(*text, nullptr, false);
    fields[std::string{field.name}] = literal.is_discarded() ? Json(*text) : literal;
  }
  return fields;
}

Json json_of(const Recipes& recipes) {
  Json jobs = Json::object();
  for (const Job job : every_job) {
    if (const auto& recipe = recipes[job]) jobs[std::string{name(job)}] = json_of(*recipe);
  }
  return jobs;
}

std::string flags_of(const Recipe& recipe) {
  std::string flags;
  for (const RecipeField& field : recipe_fields) {
    const auto text = field.print(recipe);
    const bool is_switch = field.form().empty();
    if (!text || (is_switch && text == "false")) continue;
    flags += detail::concat(flags.empty() ? "" : " ", field.name == "k" ? "-" : "--", field.name);
    if (!is_switch) flags += ' ' + *text;
  }
  return flags;
}

Recipes recipes_from(std::string_view text) {
  detail::take(text, detail::byte_order_mark);
  const std::size_t start = text.find_first_not_of("[ \t\r\n");
  if (start == std::string_view::npos) throw InvalidArgument{"the recipe is empty"};
  if (text[start] != '{') return parse_recipes(text);
  try {
    return parse_recipes(lines_of(Json::parse(text)));
  } catch (const Json::exception& error) {
    const std::string what = error.what();
    throw InvalidArgument{"bad JSON:" + what.substr(what.find(']') + 1)};
  }
}

}  // namespace nearkin::cli
