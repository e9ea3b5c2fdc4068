#include "nearkin/recommender/recipe_text.hpp"

#include <bit>
#include <string>

#include "nearkin/core/random.hpp"
#include "support/catch.hpp"

namespace nearkin::test {

TEST_CASE("a recipe's text names only what is set", "[recipe]") {
  const Recipe recipe{.model = ModelKind::user_knn,
                      .over = Over::whole,
                      .k = all,
                      .negative = true,
                      .damping = 0.1,
                      .scale = Scale{-10, 0.1F}};
  const std::string text =
      "model = user-knn\nover = all\nk = all\nnegative = true\ndamping = 0.1\nscale = -10,0.1\n";
  CHECK(to_string(recipe) == text);
  CHECK(parse_recipe(text) == recipe);
  CHECK(parse_recipe("\xEF\xBB\xBF# mine\r\n\r\n  k=7 # few\rshrink\t= .5e+1") ==
        Recipe{.k = 7, .shrink = 5});
}

TEST_CASE("any number survives a recipe's text to the bit", "[recipe]") {
  detail::Random random{3};
  for (int trial = 0; trial < 2000; ++trial) {
    const auto wide = std::bit_cast<double>(random.next());
    const auto narrow = std::bit_cast<float>(static_cast<std::uint32_t>(random.next()));
    if (!detail::is_finite(wide) || !detail::is_finite(narrow)) continue;
    const Recipe recipe{
        .p = wide, .shrink = random.unit(), .scale = Scale{narrow, 1}, .seed = random.next()};
    REQUIRE(parse_recipe(to_string(recipe)) == recipe);
  }
}

TEST_CASE("each row of the table is a field of its own", "[recipe]") {
  for (const RecipeField& field : recipe_fields) {
    const std::string form = field.form();
    std::string value = form.empty() ? "true" : form.substr(0, form.find('|'));
    if (value == "N" || value == "X") value = "2";
    if (value == "LOW,HIGH") value = "1,5";
    Recipe recipe;
    field.set(recipe, value);
    CHECK(to_string(recipe) == detail::concat(field.name, " = ", value, '\n'));
  }
}

TEST_CASE("a bad recipe is refused with its line and the nearest name", "[recipe]") {
  CHECK_THROWS_WITH(parse_recipe("k = 1\nsimilarity = pearsen"),
                    says("line 2") && says("Did you mean pearson?"));
  CHECK_THROWS_WITH(parse_recipe("min_overlap = 2"), says("Did you mean min-overlap?"));
  CHECK_THROWS_WITH(parse_recipe("center = qqqq"), says("none, mean") && !says("Did you mean"));
  CHECK_THROWS_WITH(parse_recipe("k = 1\nk = 2"), says("twice"));
  CHECK_THROWS_WITH(parse_recipes("[predicts]"), says("Did you mean predict?"));
  for (const char* line : {"k", "k =", "k = 1.5", "k = 99999999999999999999", "seed = -1",
                           "p = nan", "p = 1e999", "p = 1,5", "p = .", "p = 1e", "p = 0x10",
                           "scale = 1", "scale = 1,2,3", "negative = maybe", "min-overlap = all"}) {
    CAPTURE(line);
    CHECK_THROWS_AS(parse_recipe(line), InvalidArgument);
  }
}

TEST_CASE("headings give each job its own recipe", "[recipe]") {
  Recipes recipes;
  recipes[Job::predict] = {.k = 3};
  recipes[Job::similar].emplace();
  CHECK(to_string(recipes) == "[predict]\nk = 3\n\n[similar]\n");
  CHECK(parse_recipes(to_string(recipes)) == recipes);
  CHECK(overlay(recipes, {.k = 4})[Job::predict] == Recipe{.k = 4});
  CHECK(!overlay(recipes, {.k = 4})[Job::recommend]);

  CHECK(parse_recipes("") == Recipes{Recipe{}});
  const Recipes mixed = parse_recipes("k = 1\nkeep = 9\n[predict]\nk = 2");
  CHECK(mixed[Job::predict] == Recipe{.k = 2, .keep = 9});
  CHECK(mixed[Job::recommend] == Recipe{.k = 1, .keep = 9});
}

}  // namespace nearkin::test
