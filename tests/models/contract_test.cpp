#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <stdexcept>
#include <thread>
#include <vector>

#include "nearkin/models/matrix_factorization.hpp"
#include "nearkin/nearkin.hpp"
#include "support/catch.hpp"
#include "support/table.hpp"
#include "support/tastes.hpp"

// What every model promises.
namespace nearkin::test::contract {
namespace {

using List = std::vector<Recommendation>;

/// The last user and the last item have no ratings.
constexpr Index users = 71;
constexpr Index items = 41;

const Ratings& ratings() {
  static const Ratings made_up = with_empty_ends(ratings_from_tastes(users - 1, items - 1, 0.25));
  return made_up;
}

template <class Check>
void for_each_predictor(Check check) {
  const auto named = [&](const char* name, const auto& model) {
    INFO(name);
    check(model);
  };
  const auto knn = [&](const char* name, const Knn& model) { named(name, model); };
  knn("item-item", ItemKnn<>{ratings(), {.k = 15}});
  knn("user-user", UserKnn<>{ratings(), {.k = 15}});
  knn("item-item, textbook", ItemKnn<Pearson>{ratings(), textbook({.center = Center::zscore})});
  knn("user-user, textbook", UserKnn<Pearson>{ratings(), textbook({.negative = true})});
  named("baseline", Baseline{ratings()});
  named("factorization", MatrixFactorization{ratings(), {.solver = Solver::als, .factors = 3}});
}

template <class Check>
void for_each_model(Check check) {
  for_each_predictor(check);
  const auto named = [&](const char* name, const auto& model) {
    INFO(name);
    check(model);
  };
  const KnnOptions by_target{.k = 8, .cut = Cut::target};
  named("cut by target", Knn{ratings(), Axis::items, by_target, Jaccard{}, SimilaritySum{}});
  named("ease", Ease{ratings(), {.keep = 20}});
  named("popular", Popular{ratings()});
}

bool has(Index user, Index item) {
  return std::ranges::binary_search(ratings().by_user()[user].indices, item);
}

Visitor stranger_like(Index user) {
  const VectorView row = ratings().by_user()[user];
  Visitor visitor;
  for (std::size_t at = row.size(); at-- > 0;) {
    visitor.ratings.push_back({row.indices[at], row.values[at]});
  }
  return visitor;
}

List part(const List& list, std::ptrdiff_t first, std::ptrdiff_t count) {
  REQUIRE(std::ssize(list) >= first + count);
  return {list.begin() + first, list.begin() + first + count};
}

double total(const Explanation& explanation) {
  double sum = double{explanation.base} + explanation.clipping;
  for (const Contribution& contribution : explanation.parts) sum += contribution.amount;
  return sum;
}

TEST_CASE("Every model predicts within the scale, alone as in a batch, and marks unknowns") {
  std::vector<Pair> pairs{{unknown, 0}, {0, unknown}, {unknown, unknown}};
  for (Index pair = 0; pair < users * items; ++pair) pairs.push_back({pair % users, pair % items});
  for_each_predictor([&](const auto& model) {
    const std::vector<Prediction> batch = model.predict(pairs, {.threads = 3});
    REQUIRE(batch.size() == pairs.size());
    for (std::size_t at = 0; at < pairs.size(); ++at) {
      const auto [user, item] = pairs[at];
      REQUIRE(batch[at] == model.predict(user, item));
      REQUIRE(batch[at].value >= ratings().range().low);
      REQUIRE(batch[at].value <= ratings().range().high);
      REQUIRE((batch[at].fallback == Fallback::unknown_user) == (user >= users - 1));
      REQUIRE((batch[at].fallback == Fallback::unknown_item) ==
              (user < users - 1 && item >= items - 1));
    }
    // A batch this short is not sorted first.
    CHECK(model.predict(std::span{pairs}.subspan(4, 1)).at(0) == batch[4]);
  });
}

TEST_CASE("Every model lists unseen items in order, alone as in a batch") {
  std::vector<Index> everyone(users);
  std::iota(everyone.begin(), everyone.end(), 0);
  everyone.insert(everyone.begin() + 2, unknown);
  for_each_model([&](const auto& model) {
    const auto batch = model.recommend_batch(everyone, {.n = all}, {.threads = 3});
    for (std::size_t at = 0; at < everyone.size(); ++at) {
      const List& list = batch.at(at);
      REQUIRE(!list.empty());
      REQUIRE(list == model.recommend(everyone[at], {.n = all}));
      for (std::size_t rank = 0; rank < list.size(); ++rank) {
        const Recommendation& entry = list[rank];
        REQUIRE((std::isfinite(entry.score) && entry.item < items - 1));
        REQUIRE((everyone[at] == unknown || !has(everyone[at], entry.item)));
        if (rank == 0) continue;
        const Recommendation& above = list[rank - 1];
        REQUIRE(
            (above.score > entry.score || (above.score == entry.score && above.item < entry.item)));
      }
    }
  });
}

TEST_CASE("Every model filters before it cuts, and filters its fallbacks too") {
  const Index user = GENERATE(Index{0}, unknown);
  const Index seen = ratings().by_user()[0].indices[0];
  for_each_model([&](const auto& model) {
    const List whole = model.recommend(user, {.n = all});
    REQUIRE(whole.size() >= 6);
    const std::vector<Index> best{whole[0].item, whole[1].item, whole[2].item};
    const auto is_not_best = [&](Index item) { return std::ranges::count(best, item) == 0; };
    CHECK(model.recommend(user, {.n = 3}) == part(whole, 0, 3));
    CHECK(model.recommend(user, {.n = 3, .deny = best}) == part(whole, 3, 3));
    CHECK(model.recommend(user, {.n = 3, .accept = is_not_best}) == part(whole, 3, 3));
    CHECK(model.recommend(user, {.n = 3, .deny = {unknown}}) == part(whole, 0, 3));
    CHECK(model.recommend(user, {.n = 1, .allow = {{whole[5].item}}}) == part(whole, 5, 1));
    CHECK(model.recommend(user, {.allow = std::vector<Index>{}, .fill = true}).empty());
    CHECK(model.recommend(user, {.n = 0}).empty());

    ListOptions only_seen{.allow = {{seen}}, .fill = true};
    CHECK(model.recommend(0, only_seen).empty());
    only_seen.include_seen = true;
    CHECK(model.recommend(0, only_seen).size() == 1);
  });
}

TEST_CASE("Every model fills a short list only when asked, and marks what it adds") {
  std::size_t added = 0;
  for_each_model([&](const auto& model) {
    const List own = model.recommend(0, {.n = all});
    const List filled = model.recommend(0, {.n = all, .fill = true});
    CHECK(filled.size() == items - 1 - ratings().by_user().degree(0));
    CHECK(part(filled, 0, std::ssize(own)) == own);
    for (std::size_t rank = 0; rank < filled.size(); ++rank) {
      const bool is_added = rank >= own.size();
      CHECK(filled[rank].fallback == (is_added ? Fallback::too_few_neighbors : Fallback::none));
      if (is_added) CHECK(filled[rank].source == Source::popular);
    }
    added += filled.size() - own.size();
    CHECK(model.recommend(Visitor{}) == model.recommend(users - 1));
    CHECK(model.recommend(unknown).at(0).source == Source::popular);
  });
  CHECK(added > 0);
}

TEST_CASE("A visitor with a known user's ratings gets that user's list") {
  for_each_model([&](const auto& model) {
    CHECK(model.recommend(Visitor{.user = 5, .items = {unknown}}) == model.recommend(5));
    if constexpr (requires { model.settings().axis; }) {
      // There the known user would be the visitor's nearest neighbor.
      if (model.settings().axis == Axis::users) return;
    }
    const List known = model.recommend(5);
    const List found = model.recommend(stranger_like(5));
    REQUIRE(found.size() == known.size());
    for (std::size_t rank = 0; rank < known.size(); ++rank) {
      CHECK(found[rank].item == known[rank].item);
      CHECK_THAT(found[rank].score, near(known[rank].score, 1e-5));
    }
  });
}

TEST_CASE("Every explanation adds up to its answer") {
  const Visitor returning{.user = 2, .ratings = {{0, 4}, {1, 2}}};
  for_each_model([&](const auto& model) {
    for (const Visitor& who : {Visitor{.user = 1}, returning, stranger_like(3)}) {
      if constexpr (requires { model.explain_recommendation(who, 0); }) {
        for (const Recommendation& entry : model.recommend(who)) {
          const Explanation why = model.explain_recommendation(who, entry.item);
          CHECK_THAT(why.value, near(entry.score, 1e-5));
          CHECK_THAT(total(why), near(entry.score, 1e-5));
          CHECK(why.parts.size() == entry.neighbors);
        }
      }
    }
  });
  for_each_predictor([&](const auto& model) {
    if constexpr (requires { model.explain_prediction(returning, 0); }) {
      for (Index item = 0; item < items; ++item) {
        const Explanation why = model.explain_prediction(returning, item);
        CHECK(why.value == model.predict(returning, item).value);
        CHECK_THAT(total(why), near(why.value, 1e-5));
      }
    }
  });
}

TEST_CASE("Every model names a bad argument, and survives a callback that throws") {
  const auto throws = [](Index) -> bool { throw std::logic_error{"the host's own"}; };
  const std::vector<Index> two{0, 1};
  for_each_model([&](const auto& model) {
    const List before = model.recommend(1);
    CHECK_THROWS_WITH(model.recommend(users), says("user is 71"));
    CHECK_THROWS_WITH(model.recommend(-1), says("user is -1"));
    CHECK_THROWS_WITH(model.recommend(0, {.n = -1}), says("n is -1"));
    CHECK_THROWS_WITH(model.recommend(0, {.deny = {3, items}}), says("is 41"));
    CHECK_THROWS_WITH(model.recommend(Visitor{.items = {items}}), says("item is 41"));
    CHECK_THROWS_WITH(model.recommend(Visitor{.ratings = {{0, NAN}}}), says("a finite rating"));
    CHECK_THROWS_AS(model.recommend_batch(two, {.accept = throws}), std::logic_error);
    CHECK(model.recommend(1) == before);

    Workspace own;
    CHECK_THROWS_AS(model.recommend(0, {.accept = throws, .workspace = &own}), std::logic_error);
    CHECK(model.recommend(1, {.workspace = &own}) == before);
  });
  for_each_predictor([&](const auto& model) {
    CHECK_THROWS_WITH(model.predict(0, items), says("item is 41"));
    CHECK_THROWS_WITH(model.predict(std::vector<Pair>{{users, 0}}), says("user is 71"));
  });
}

TEST_CASE("A callback may query the model that called it") {
  for_each_model([&](const auto& model) {
    const auto asks_again = [&](Index) { return !model.recommend(1).empty(); };
    CHECK(model.recommend(0, {.accept = asks_again}) == model.recommend(0));
  });
}

TEST_CASE("Every model answers many threads at once") {
  const Visitor visitor = stranger_like(4);
  for_each_model([&](const auto& model) {
    const auto ask = [&] { return std::vector{model.recommend(0), model.recommend(visitor)}; };
    const auto expected = ask();
    std::atomic<int> right = 0;
    std::vector<std::thread> threads(4);
    for (std::thread& thread : threads) {
      thread = std::thread{[&] {
        for (int round = 0; round < 25; ++round) right += ask() == expected ? 1 : 0;
      }};
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(right == 100);
  });
}

TEST_CASE("A child forked after a fit can query the model and fit another") {
  const KnnOptions threaded{.execution = {4}};
  const ItemKnn<> model{ratings(), threaded};
  const std::vector<Index> many(200, 3);
  const auto expected = model.recommend_batch(many, {}, threaded.execution);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);  // Turns a hang into a failure.
    const bool same = model.recommend_batch(many, {}, threaded.execution) == expected &&
                      ItemKnn<>{ratings(), threaded}.graph() == model.graph();
    _exit(same ? 0 : 1);
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(status == 0);
}

}  // namespace
}  // namespace nearkin::test::contract
