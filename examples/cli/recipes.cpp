#include "recipes.hpp"

#include "nearkin/recommender/recipe_text.hpp"

namespace nearkin::cli {
namespace {

std::string setting_line(const std::string& name, const Json& value) {
  return name + " = " + (value.is_string() ? value.get<std::string>() : value.dump()) + '\n';
}

/// The same recipe as `name = value` lines.
std::string lines_of(Json recipe) {
  if (recipe.is_array() && !recipe.empty()) recipe = Json(recipe.front());
  if (recipe.contains("recipe")) recipe = Json(recipe["recipe"]);
  if (!recipe.is_object()) throw InvalidArgument{"the JSON holds no recipe; expected an object"};
  std::string common;
  std::string sections;
  for (const auto& member : recipe.items()) {
    if (!member.value().is_object()) {
      common += setting_line(member.key(), member.value());
      continue;
    }
    sections += '[' + member.key() + "]\n";
    for (const auto& field : member.value().items()) {
      sections += setting_line(field.key(), field.value());
    }
  }
  return common + sections;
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
  if (start == std::string_view::npos || text[start] != '{') return parse_recipes(text);
  try {
    return parse_recipes(lines_of(Json::parse(text)));
  } catch (const Json::exception& error) {
    throw InvalidArgument{error.what()};
  }
}

}  // namespace nearkin::cli
