#include "nearkin/models/knn.hpp"

#include <atomic>
#include <cstdint>
#include <vector>

#include "nearkin/similarity/jaccard.hpp"
#include "nearkin/similarity/pearson.hpp"
#include "support/catch.hpp"
#include "support/table.hpp"

namespace nearkin::test {
namespace {

using CoOccurrence = ItemKnn<Cosine, SimilaritySum>;

std::vector<Index> listed_items(const std::vector<Recommendation>& list) {
  std::vector<Index> items;
  items.reserve(list.size());
  for (const Recommendation& entry : list) items.push_back(entry.item);
  return items;
}

TEST_CASE("User-user Pearson predicts the textbooks' answers") {
  const auto predict = [](const char* text, int user, int item, KnnOptions options) {
    options.center = Center::mean;
    return UserKnn<Pearson>{table(text), textbook(options)}.predict(user, item).value;
  };
  CHECK_THAT(predict(books::survey, 0, 1, {.negative = true}), near(4.103123));
  CHECK_THAT(predict(books::survey, 0, 1, {}), near(2.916667));
  CHECK_THAT(predict(books::alice_bob_carol, 1, 2, {.negative = true}), near(4.977940));
  CHECK_THAT(predict(books::alice_bob_carol, 1, 2, {}), near(4.625));
  CHECK_THAT(predict(books::jannach, 0, 4, {.k = 2}), near(4.871980));
}

TEST_CASE("The centered cosine predicts Aggarwal's answers") {
  const auto predict = [](Center center) {
    const UserKnn<CenteredCosine> model{
        table(books::aggarwal), textbook({.k = 2, .center = center}), {Over::shared}};
    return model.predict(2, 0).value;
  };
  CHECK_THAT(predict(Center::none), near(6.487984));
  CHECK_THAT(predict(Center::mean), near(3.346395));
}

TEST_CASE("Likes rank by co-occurrence on either axis, with ties to the lower index") {
  const Ratings likes = table("1 1 . 1 / 1 . 1 1 / 1 . . .", Feedback::events);
  for (const Axis axis : {Axis::users, Axis::items}) {
    const auto list = Knn{likes, axis, {}, Jaccard{}, SimilaritySum{}}.recommend(2);
    REQUIRE(listed_items(list) == std::vector<Index>{3, 1, 2});
    CHECK_THAT(list[0].score, near(2.0 / 3));
    CHECK_THAT(list[1].score, near(1.0 / 3));
    CHECK(list[1].score == list[2].score);
  }
  // The default policy has nothing to average on events, and must not tie the two.
  const ItemKnn<Cosine> model{table("1 . . / 1 . 1 / 1 . 1 / 1 1 .", Feedback::events)};
  CHECK(listed_items(model.recommend(0)) == std::vector<Index>{2, 1});
  CHECK_THROWS_WITH(model.predict(0, 1), says("use recommend"));
}

TEST_CASE("A list weighs each item by how much the user liked it") {
  // Items 3, 4 and 5 resemble items 0, 1 and 2, which user 0 gave 1, 3 and 5 stars.
  const Ratings ratings = table("1 3 5 . . . / 5 . . 5 . . / . 5 . . 5 . / . . 5 . . 5");
  const auto list = ItemKnn<Jaccard, SimilaritySum>{ratings}.recommend(0);
  CHECK(list == std::vector<Recommendation>{{5, 0.5, 1}, {4, 0.25, 1}});
}

TEST_CASE("A rating of zero is seen, and a vector of zeros has no neighbors") {
  CHECK(UserKnn<Cosine>{table("0 0 / 3 4")}.similar(0).empty());
  CHECK(listed_items(CoOccurrence{table("0 4 . / 3 4 2")}.recommend(0)) == std::vector<Index>{2});
}

TEST_CASE("Nothing is its own neighbor, nor that of what it shares nothing with") {
  const UserKnn<Jaccard> twins{table("1 1 / 1 1", Feedback::events)};
  CHECK(twins.similar(0) == std::vector<Similar>{{1, 1, 2}});
  CHECK(CoOccurrence{table("1 . / . 1")}.similar(0).empty());
}

TEST_CASE("A k of two billion reserves nothing") {
  const Ratings ratings = table("1 2 . / 2 3 5 / 4 . 1");
  for (const Axis axis : {Axis::users, Axis::items}) {
    const auto fit = [&](std::int64_t k) {
      return Knn{ratings, axis, {.k = k}, Cosine{}, WeightedAverage{}};
    };
    CHECK(fit(2'000'000'000).predict(0, 2) == fit(2).predict(0, 2));
    CHECK(fit(2'000'000'000).recommend(0, {.n = all}) == fit(2).recommend(0));
  }
}

TEST_CASE("A single rating, or none, gives marked fallbacks") {
  for (const Axis axis : {Axis::users, Axis::items}) {
    const Knn one{table("4 . / . ."), axis, {}, BaselineCosine{}, WeightedAverage{}};
    CHECK(one.predict(0, 0) == Prediction{4, 0, Source::baseline, Fallback::too_few_neighbors});
    CHECK(one.predict(0, 1) == Prediction{4, 0, Source::baseline, Fallback::unknown_item});
    CHECK(one.predict(1, 1) == Prediction{4, 0, Source::global_mean, Fallback::unknown_user});
    const Knn none{table(". . / . ."), axis, {}, BaselineCosine{}, WeightedAverage{}};
    CHECK(none.predict(0, 0) == Prediction{0, 0, Source::global_mean, Fallback::unknown_user});
    CHECK(none.recommend(0).empty());
  }
}

TEST_CASE("A user-user visitor gets what a refit with them in it would give") {
  const KnnOptions options = textbook({.k = 2, .center = Center::mean});
  const UserKnn<Pearson> model{table("3 1 2 3 3 / 4 3 4 3 5 / 3 3 1 5 4 / 1 5 5 2 1"), options};
  const Visitor alice{.ratings = {{3, 4}, {0, 1}, {1, 3}, {unknown, 1}, {2, 4}, {0, 5}}};
  CHECK_THAT(model.predict(alice, 4).value, near(4.871980));

  // A known user's old row is no neighbor of their new one.
  const UserKnn<Pearson> known{table(books::jannach), options};
  const auto parts = known.explain_prediction(Visitor{.user = 0, .ratings = {{4, 5}}}, 0).parts;
  REQUIRE(parts.size() == 2);
  for (const Contribution& part : parts) CHECK(part.neighbor != 0);
}

/// Counts the shared entries that a search visits.
struct CountsVisits {
  struct Sums {};
  std::atomic<int>* visits;

  void add(Sums& /*sums*/, float /*x*/, float /*y*/) const { ++*visits; }
  [[nodiscard]] float finish(Sums /*sums*/, Profile /*source*/, Profile /*target*/) const {
    return 1;
  }
};

TEST_CASE("A visitor's search visits no more entries when unrelated users are added") {
  for (const Index users : {100U, 100'000U}) {
    SparseRows chain{.columns = users + 1};
    for (Index user = 0; user < users; ++user) {
      chain.indices.insert(chain.indices.end(), {user, user + 1});
      chain.values.insert(chain.values.end(), {1, 1});
      chain.offsets.push_back(chain.indices.size());
    }
    std::atomic<int> visits = 0;
    const UserKnn<CountsVisits> model{{chain, Axis::users, Feedback::events}, {}, {&visits}};
    visits = 0;
    CHECK(listed_items(model.recommend(Visitor{.items = {50}})) == std::vector<Index>{49, 51});
    CHECK(visits == 2);
  }
}

TEST_CASE("Options that are wrong, or would do nothing, are refused") {
  const Ratings ratings = table(books::jannach);
  CHECK_THROWS_WITH(ItemKnn<>(ratings, {.k = 0}), says("k is 0"));
  CHECK_THROWS_WITH(CoOccurrence(ratings, {.k = -3}), says("k is -3"));
  CHECK_THROWS_WITH(ItemKnn<>(ratings, {.keep = 0}), says("keep is 0"));
  CHECK_THROWS_WITH(ItemKnn<>(ratings, {.k = 2, .min_neighbors = 3}), says("min_neighbors is 3"));
  CHECK_THROWS_WITH(ItemKnn<>(ratings, {.scale = Scale{1, 4}}), says("from 1 to 5"));
  CHECK_THROWS_WITH(UserKnn<>(ratings, {.cut = Cut::target}), says("cut is target"));
  CHECK_THROWS_WITH(CoOccurrence(ratings, {.center = Center::mean}), says("center"));
  CHECK_THROWS_WITH(CoOccurrence(ratings, {.reg_user = 1}), says("reg_user"));
  CHECK_THROWS_WITH(ItemKnn<>(table("1 1 / 1 .", Feedback::events)), says("use a cosine"));
}

}  // namespace
}  // namespace nearkin::test
