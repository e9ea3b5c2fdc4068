#include <string>
#include <vector>

#include "nearkin/evaluation/ranking_accuracy.hpp"
#include "recommender/answers.hpp"
#include "support/catch.hpp"

namespace nearkin::test {
namespace {

/// From "aXY bX": user a has items X and Y, and user b has X.
Dataset<> baskets(std::string_view text) {
  std::vector<Event<>> events;
  for (std::size_t at = 0, user = 0; at < text.size(); ++at) {
    if (text[at] == ' ') user = at + 1;
    if (at > user) events.emplace_back(text.substr(user, 1), text.substr(at, 1));
  }
  return Dataset<>::from_events(events);
}

/// The default, and the other ways to rank by neighbors.
Recipe any_ranker() {
  return GENERATE(Recipe{}, Recipe{.model = ModelKind::ease}, Recipe{.model = ModelKind::item_knn},
                  Recipe{.model = ModelKind::user_knn});
}

}  // namespace

TEST_CASE("many close neighbors outrank one distant one", "[lists]") {
  // P's one rater shares a single item of many with a; Q's ten share all three.
  std::vector<Rating<>> rows{{"far", "X", 5}, {"far", "P", 5}};
  for (int other = 0; other < 30; ++other) rows.emplace_back("far", std::to_string(other), 5);
  for (const char* item : {"X", "Y", "Z"}) {
    rows.emplace_back("a", item, 5);
    for (int user = 0; user < 10; ++user) rows.emplace_back(std::to_string(user), item, 5);
  }
  for (int user = 0; user < 10; ++user) rows.emplace_back(std::to_string(user), "Q", 4.8);
  CHECK(listed(Recommender{Dataset{rows}, any_ranker()}.recommend("a", {.n = 1})) == "Q");
}

TEST_CASE("a disliked item promotes nothing", "[lists]") {
  const Dataset data{{"a", "X", 1}, {"a", "G", 5}, {"b", "X", 5}, {"b", "Y", 5},
                     {"c", "X", 5}, {"c", "Y", 5}, {"d", "G", 5}, {"d", "H", 5}};
  const Recipe recipe = GENERATE(Recipe{}, Recipe{.model = ModelKind::item_knn});
  CHECK(listed(Recommender{data, recipe}.recommend("a")) == "H");
}

TEST_CASE("lists follow co-occurrence and are never padded", "[lists]") {
  const Recipe recipe = any_ranker();
  const auto picks = Recommender{baskets("aX bXY cXY dXZ"), recipe}.recommend("a");
  REQUIRE(listed(picks) == "Y Z");
  CHECK(picks[0].score > picks[1].score);
  CHECK(listed(Recommender{baskets("aXY bXYZ"), recipe}.recommend("a", {.n = 3})) == "Z");
}

TEST_CASE("filters apply before the cut", "[lists]") {
  const Recommender shop{baskets("aX bXABCDEFGHIJKLMNOPQRST"), any_ranker()};
  const Picks<> every = shop.recommend("a", {.n = all});
  REQUIRE(every.size() == 20);
  Filter<> filter;
  for (std::size_t at = 0; at < 5; ++at) filter.deny.push_back(every[at].item);
  CHECK(listed(shop.recommend("a", filter)) == listed(std::span{every}.subspan(5, 10)));
  CHECK(listed(shop.recommend("a", {.allow = {{"X", "T", "?"}}})) == "T");
  CHECK(shop.recommend("a", {.allow = std::vector<std::string>{}, .fill = true}).empty());
  CHECK(shop.recommend("a", {.deny = {"?"}}) == shop.recommend("a"));
  CHECK(listed(shop.recommend("a", {.accept = [](const auto& item) { return item == "S"; }})) ==
        "S");
  CHECK(listed(shop.recommend("b", {.allow = {{"T"}}, .include_seen = true, .fill = true})) == "T");
  CHECK_THROWS_WITH(shop.recommend("a", {.n = -1}), says("n is -1"));
}

TEST_CASE("fallbacks are marked and filtered", "[lists]") {
  const Recommender shop{baskets("aX bXY cB dB eB"), any_ranker()};
  const Picks<> stranger = shop.recommend("nobody", {.deny = {"B"}});
  REQUIRE(listed(stranger) == "X Y");
  CHECK(stranger.unknown_user);
  CHECK(stranger[0].fallback == Fallback::unknown_user);
  const Picks<> filled = shop.recommend("a", {.fill = true});
  REQUIRE(listed(filled) == "Y B");
  CHECK(!filled[0].is_fallback());
  CHECK(filled[1].source == Source::popular);
}

TEST_CASE("similar needs more than one shared user", "[lists]") {
  CHECK(Recommender{baskets("aX bY")}.similar_items("X").empty());
  // By the plain cosine, Z would lead X's list: 1/√3 against 2/√15.
  const Recommender shop{baskets("aXY bXY cXZ dY eY fY")};
  const Matches<> matches = shop.similar_items("X");
  REQUIRE(listed(matches) == "Y");
  CHECK(matches[0].overlap == 2);
  CHECK(listed(shop.similar_users("a")) == "b");
  CHECK(shop.similar_items("X", {.deny = {"Y"}}).empty());
  CHECK(shop.all_similar_items()[0] == matches);
  CHECK(shop.all_similar_users()[0] == shop.similar_users("a"));
  CHECK(shop.similar_users("nobody").unknown);
  CHECK(!matches.unknown);
}

TEST_CASE("guests are served and their unknown ids reported", "[lists]") {
  const Recommender shop{baskets("aX bXY cXY dZW"), any_ranker()};
  const Picks<> cart = shop.recommend({.items = {"X", "NEW"}});
  CHECK(listed(cart) == "Y");
  CHECK(cart.unknown_items == std::vector<std::string>{"NEW"});
  CHECK(!cart.unknown_user);
  CHECK(shop.recommend({.user = "a", .items = {"Z"}}).size() == 2);
  CHECK(shop.recommend({.user = "nobody", .items = {"Z"}}).unknown_user);
  CHECK(shop.recommend({.ratings = {{"OLD", 1}}}).unknown_items.size() == 1);
  CHECK_THROWS_WITH(shop.recommend({.ratings = {{"X", -1}}}), says("item \"X\" is -1"));

  const auto lists = shop.recommend_batch({"a", "nobody", "d"});
  REQUIRE(lists.size() == 3);
  CHECK(lists[0] == shop.recommend("a"));
  CHECK(lists[1].unknown_user);
  CHECK(lists[2] == shop.recommend("d"));
  const std::vector<Guest<>> guests{{.items = {"X", "NEW"}}, {.user = "a"}};
  CHECK(shop.recommend_batch(guests) == std::vector{cart, lists[0]});
}

TEST_CASE("a new user with a known user's ratings gets their list", "[lists]") {
  const std::vector<Rating<>> rows = made_up_rows();
  Guest<> twin;
  for (const auto& [user, item, value] : rows) {
    if (user == "u3") twin.ratings.emplace_back(item, value);
  }
  const Recommender shop{Dataset{rows}};
  REQUIRE(!shop.recommend("u3").empty());
  CHECK(shop.recommend(twin) == shop.recommend("u3"));
}

TEST_CASE("an empty list counts in the mean", "[lists]") {
  // a's list of ten holds their test item, A; c's list is empty.
  const Dataset data = baskets("aX bXABCDEFGHIJ cZ");
  const Index wanted = data.items().find("A");
  const Ratings test{
      {data.items().size(), {0, 1, 1, 2}, {wanted, wanted}, {1, 1}}, Axis::users, Feedback::events};
  const AnyModel model = fit_model(data.ratings(), {}, Job::recommend);
  const RankingScores scores = evaluate_ranking(model, Split{data.ratings(), test}, {.n = 10});
  CHECK_THAT(scores.precision.mean, near(0.1 / 2));
  CHECK_THAT(scores.recall.mean, near(1.0 / 2));
}

}  // namespace nearkin::test
