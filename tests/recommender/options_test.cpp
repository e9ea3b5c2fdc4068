#include <map>
#include <optional>
#include <string>
#include <vector>

#include "recommender/answers.hpp"
#include "support/catch.hpp"

namespace nearkin::test {
namespace {

/// For each field, values of which at least one differs from any default.
std::vector<std::string> other_values(const RecipeField& field) {
  const std::map<std::string_view, std::vector<std::string>> special{
      {"model", {"item-knn", "user-knn"}},
      {"similarity", {"jaccard", "pearson"}},
      {"over", {"shared", "all"}},
      {"distance-weight", {"plain", "chance"}},
      {"weighting", {"tfidf"}},
      {"cut", {"target"}},
      {"rank-by", {"sum", "prediction"}},
      {"average", {"simple", "weighted"}},
      {"center", {"none", "mean"}},
      {"negative", {"true"}},
      {"p", {"1.5"}},
      {"shrink", {"30"}},
      {"min-overlap", {"5"}},
      {"min-similarity", {"0.97"}},
      {"min-neighbors", {"4"}},
      {"scale", {"-20,20"}}};
  if (const auto found = special.find(field.name); found != special.end()) return found->second;
  return {field.form() == "X" ? "0.37" : "3"};
}

std::vector<Recipe> every_model_and_measure() {
  std::vector<Recipe> recipes;
  recipes.reserve(names_of<ModelKind>.size() + names_of<Similarity>.size() + 1);
  for (const std::string_view model : names_of<ModelKind>) {
    recipes.push_back({.model = from_name<ModelKind>(model)});
  }
  for (const std::string_view measure : names_of<Similarity>) {
    recipes.push_back({.similarity = from_name<Similarity>(measure), .keep = 8});
  }
  for (Recipe& recipe : recipes) {
    // With every neighbor kept, or a symmetric measure, it would not matter which are nearest.
    if (recipe.model == ModelKind::item_knn || recipe.model == ModelKind::ease) recipe.keep = 8;
    if (recipe.similarity == Similarity::tversky) recipe.beta = 0.1;
  }
  recipes.push_back({.keep = 8, .average = Average::simple});
  return recipes;
}

/// The exceptions that docs/recommender.md lists. For `similar`, the two neighbor models differ
/// only in which graph they hold.
bool is_always_accepted(const RecipeField& field, const Recipe& resolved, Job job) {
  return field.name == "textbook" || (field.name == "seed" && !resolved.seed) ||
         (field.name == "model" && job == Job::similar && resolved.min_overlap);
}

std::optional<std::string> answers_or_refusal(const Ratings& ratings, const Recipe& recipe,
                                              Job job) {
  try {
    return answers(Models{ratings, recipe, {.jobs = {job}, .execution = {.threads = 1}}});
  } catch (const InvalidArgument&) {
    return std::nullopt;
  }
}

}  // namespace

TEST_CASE("any option changes some result or is refused", "[options]") {
  // Around 0, so that even a plain cosine can be negative.
  const Ratings ratings = Dataset{made_up_rows(1, -3)}.ratings();
  std::map<std::string_view, int> changes;
  for (const Recipe& base : every_model_and_measure()) {
    for (const Job job : every_job) {
      const auto before = answers_or_refusal(ratings, base, job);
      if (!before) continue;
      const Recipe usual = resolve(base, job, Feedback::ratings);
      for (const RecipeField& field : recipe_fields) {
        if (is_always_accepted(field, usual, job)) continue;
        for (const std::string& value : other_values(field)) {
          if (field.print(usual) == value) continue;
          Recipe changed = base;
          field.set(changed, value);
          const auto after = answers_or_refusal(ratings, changed, job);
          INFO(name(job) << ", changing " << field.name << " in\n" << to_string(changed));
          CHECK((after != before));
          changes[field.name] += after ? 1 : 0;
        }
      }
    }
  }
  CHECK(changes.size() == recipe_fields.size() - 1);
  for (const auto& [field, count] : changes) {
    INFO(field);
    CHECK(count > 0);
  }
}

TEST_CASE("an option needs only one job that uses it", "[options]") {
  const Dataset data{made_up_rows()};
  CHECK(Recommender{data, {.damping = 2}}.recipe()[Job::predict]->damping == 2);
  CHECK_THROWS_WITH(Recommender(data, {.damping = 2}, {.jobs = {Job::similar}}),
                    says("damping is 2") && says("similar uses item-knn with cosine"));
  CHECK(Recommender{data, {.k = 5, .lambda = 9}}.recipe()[Job::recommend]->lambda == 9);
  CHECK_THROWS_WITH(Recommender(data, {.p = 2}), says("p is 2"));
  CHECK_THROWS_WITH(Recommender(data, {.k = 0}), says("k is 0"));
  CHECK_THROWS_WITH(Recommender(data, {.shrink = HUGE_VAL}), says("shrink is"));
}

TEST_CASE("the textbook works with every measure and model", "[options]") {
  const Ratings ratings = Dataset{made_up_rows()}.ratings();
  for (Recipe recipe : every_model_and_measure()) {
    recipe.textbook = true;
    CAPTURE(to_string(recipe));
    CHECK(Models{ratings, recipe}.serves(Job::recommend));
  }
  const Recipe spelled_out = parse_recipe(
      "model = user-knn\nsimilarity = cosine\naverage = weighted\ncenter = none\nk = all\n"
      "keep = all\nmin-overlap = 1\nshrink = 0\ndamping = 0\nrank-by = prediction");
  CHECK(Models{ratings, {.textbook = true}}.recipe() == Models{ratings, spelled_out}.recipe());
}

TEST_CASE("a resolved recipe gives the same bits again", "[options]") {
  const Dataset data{made_up_rows()};
  for (const Recipe& recipe : varied_recipes()) {
    CAPTURE(to_string(recipe));
    const Recommender first{data, recipe};
    const Recommender second{data, parse_recipes(to_string(first.recipe()))};
    CHECK(second.recipe() == first.recipe());
    CHECK(second.choice().empty());
    CHECK(answers(second.models()) == answers(first.models()));
  }
}

}  // namespace nearkin::test
