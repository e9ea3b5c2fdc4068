#include "nearkin/recommender.hpp"

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "recommender/answers.hpp"
#include "support/catch.hpp"

namespace nearkin::test {
namespace {

Dataset<> three_friends() {
  return {{"Alice", "1", 5}, {"Alice", "2", 4.5}, {"Alice", "3", 5}, {"Alice", "4", 2},
          {"Alice", "5", 1}, {"Bob", "1", 4.5},   {"Bob", "2", 4},   {"Bob", "4", 2},
          {"Bob", "5", 2},   {"Carol", "1", 2},   {"Carol", "2", 3}, {"Carol", "3", 1},
          {"Carol", "4", 5}, {"Carol", "5", 5}};
}

double total_of(const Reasons<>& reasons) {
  double total = reasons.base + reasons.clipping;
  for (const Reason<>& reason : reasons.items) total += reason.amount;
  for (const Reason<>& reason : reasons.users) total += reason.amount;
  return total;
}

Recommender<> fitted_on_text(const std::string& text, const ReadOptions& options = {}) {
  std::istringstream stream{text};
  return Recommender{read_ratings(stream, options)};
}

}  // namespace

TEST_CASE("a worked example is predicted and explained by id", "[recommender]") {
  const Recommender friends{three_friends(),
                            {.textbook = true,
                             .similarity = Similarity::pearson,
                             .negative = true,
                             .center = Center::mean}};
  const Prediction bob = friends.predict("Bob", "3");
  CHECK_THAT(bob.value, near(4.977940, 1e-5));
  const Reasons<> why = friends.explain_prediction("Bob", "3");
  CHECK(listed(why.users) == "Carol Alice");
  CHECK_THAT(why.base, near(3.125));

  const auto batch = friends.predict({{"Bob", "3"}, {"Dan", "3"}, {"Bob", "9"}});
  CHECK(batch.at(0) == bob);
  CHECK(batch.at(1).fallback == Fallback::unknown_user);
  CHECK(batch.at(2).fallback == Fallback::unknown_item);
  std::istringstream pairs{"user,item\nBob,3\nDan,3\nBob,9\n"};
  CHECK(friends.predict(read_pairs(pairs)) == batch);
}

TEST_CASE("a pair is compared by every measure", "[recommender]") {
  using enum Similarity;
  const PairReport pair = compare_users(three_friends(), "Bob", "Alice");
  CHECK(pair.overlap == 4);
  CHECK(pair.measures.size() == names_of<Similarity>.size());
  CHECK_THAT(pair[jaccard].similarity, near(0.8));
  CHECK_THAT(pair[cosine].similarity, near(0.805829));
  CHECK_THAT(pair[pearson].similarity, near(0.976296));
  CHECK(!pair[pearson].distance);
  CHECK_THAT(pair[manhattan].similarity, near(1.0 / 3));
  CHECK_THAT(pair[euclidean].distance.value(), near(1.224745));
  CHECK_THAT(pair[minkowski].distance.value(), near(1.077217));
  CHECK(pair[chebyshev].distance == 1);
  CHECK(pair[hamming].distance == 3);
  CHECK(pair.mean_a == 3.125);
  CHECK_THAT(pair.pearson.value().coefficient, near(0.976296));
  CHECK_THAT(pair.line.value().slope, near(7.4375 / 5.1875));
  CHECK(Recommender{three_friends()}.compare_items("1", "3").overlap == 2);
  CHECK_THROWS_WITH(compare_items(three_friends(), "1", "Bob"), says("no item \"Bob\""));
}

TEST_CASE("a comparison takes the options of measures", "[recommender]") {
  using enum Similarity;
  const auto with = [](const Recipe& options) {
    return compare_users(three_friends(), "Bob", "Alice", options);
  };
  CHECK_THAT(with({.over = Over::shared})[cosine].similarity, near(0.986117));
  CHECK(with({.over = Over::whole})[chebyshev].distance == 5);
  CHECK(with({.p = 1})[minkowski].distance == 2);
  CHECK(with({.distance_weight = DistanceWeight::chance})[hamming].distance == 3);
  CHECK_THROWS_WITH(with({.k = 3}), says("k is 3"));
}

TEST_CASE("the reasons of every model add up to its answers", "[recommender]") {
  const Dataset data{made_up_rows()};
  for (const Recipe& recipe : varied_recipes()) {
    CAPTURE(to_string(recipe));
    const Recommender shop{data, recipe};
    const Guest<> guest{.user = "u1", .ratings = {{"i2", 4}}};
    const Picks<> picks = shop.recommend(guest);
    REQUIRE(!picks.empty());
    for (const Pick<>& pick : picks) {
      CHECK_THAT(total_of(shop.explain_recommendation(guest, pick.item)), near(pick.score, 1e-5));
      if (!shop.serves(Job::predict)) continue;
      CHECK_THAT(total_of(shop.explain_prediction(guest, pick.item)),
                 near(shop.predict(guest, pick.item).value, 1e-5));
    }
    CHECK(shop.explain_recommendation("u1", "unheard of").items.empty());
  }
}

TEST_CASE("integer ids stay integers", "[recommender]") {
  const Recommender shop{
      Dataset<std::uint32_t>::from_events({{0, 0}, {7, 0}, {7, 5}, {4'000'000'000, 5}})};
  static_assert(std::same_as<decltype(shop.recommend(0)[0].item), std::uint32_t>);
  CHECK(listed(shop.recommend(0)) == "5");
  CHECK(listed(shop.recommend(4'000'000'000)) == "0");
  CHECK(listed(shop.recommend({.items = {0}})) == "5");
  CHECK(shop.recommend((std::int64_t{1} << 32U) + 7).unknown_user);
  CHECK(shop.recommend_batch({0, 1}).at(1).unknown_user);
  CHECK(shop.to_bytes().size() < 2000);
}

TEST_CASE("ids are bytes and repeats are merged and counted", "[recommender]") {
  const Recommender shop = fitted_on_text(
      "user,item,rating\n007,X,1\n7,X,2\n12345678901234567890,X,3\n12345678901234567891,X,4\n"
      "007,X,5\n");
  CHECK(shop.summary() ==
        DataSummary{.users = 4, .items = 1, .ratings = 4, .mean = 3.5, .repeats = 1});

  const MergeOptions raw{.feedback = Feedback::events, .weights = EventWeights::raw};
  const Recommender sales = fitted_on_text(
      "user,item,rating\na,X,1\na,X,5\nb,X,1\nb,Y,1\na,Y,2\na,Y,-2\n", {.merging = raw});
  CHECK(listed(sales.recommend("a")) == "Y");
  CHECK(sales.explain_recommendation("a", "Y").items.at(0).rating == 6);
  CHECK(sales.data().report().returned == 1);

  const std::string gaps = "user,item\na,X\nNA,Y\nb,X\n";
  CHECK_THROWS_AS(fitted_on_text(gaps), DataError);
  CHECK(fitted_on_text(gaps, {.missing = Missing::skip}).summary().skipped == 1);
}

TEST_CASE("a hub is refused by its id", "[recommender]") {
  std::vector<Rating<>> rows = made_up_rows();
  for (int item = 0; item < 400; ++item) {
    rows.emplace_back("crawler", detail::concat('i', item), 3);
    // Items that only the crawler had would be twins, and share one search.
    rows.emplace_back(detail::concat('v', item), detail::concat('i', item), 4);
  }
  const Job job = GENERATE(Job::predict, Job::recommend, Job::similar);
  CHECK_THROWS_WITH(Recommender(Dataset{rows}, {}, {.jobs = {job}, .limits = {.max_work = 1e4}}),
                    says("user \"crawler\""));
}

TEST_CASE("the order of rows and the spelling of ids change no answer", "[recommender]") {
  const std::uint64_t seed = GENERATE(2U, 3U);
  std::vector<Rating<>> rows = made_up_rows(seed);
  const Dataset data{rows};
  detail::Random{seed}.shuffle(std::span{rows});
  std::vector<Rating<std::uint32_t>> numbered;
  numbered.reserve(rows.size());
  const auto number = [](const std::string& id) {
    return static_cast<std::uint32_t>(1000 * std::stoi(id.substr(1)));
  };
  for (const auto& [user, item, value] : rows)
    numbered.emplace_back(number(user), number(item), value);
  for (const Recipe& recipe : varied_recipes()) {
    CAPTURE(to_string(recipe));
    const Recommender shop{data, recipe};
    CHECK(Recommender{Dataset{rows}, recipe, {.execution = {.threads = 3}}}.to_bytes() ==
          shop.to_bytes());
    const Recommender renamed{Dataset{numbered}, recipe};
    CHECK(answers(renamed.models()) == answers(shop.models()));
    CHECK(renamed.recommend(5000).at(0).item == number(shop.recommend("u5").at(0).item));
  }
}

TEST_CASE("queries run while fresh models are swapped in", "[recommender]") {
  using Shared = std::shared_ptr<const Recommender<>>;
  const auto reply = [](const Recommender<>& shop) {
    // The first search for similar users sets up their measure, on whichever thread comes first.
    return detail::concat(listed(shop.recommend("u1")), listed(shop.similar_users("u2")),
                          listed(shop.similar_items("i3")), shop.predict("u4", "i5").value);
  };
  const std::array files{Recommender{Dataset{made_up_rows(1)}}.to_bytes(),
                         Recommender{Dataset{made_up_rows(2)}, {.textbook = true}}.to_bytes()};
  const auto load = [&](std::size_t turn) {
    return std::make_shared<const Recommender<>>(Recommender<>::from_bytes(files[turn % 2]));
  };
  const std::array expected{reply(*load(0)), reply(*load(1))};

  std::mutex mutex;
  Shared current = load(0);
  const auto latest = [&] {
    const std::scoped_lock lock{mutex};
    return current;
  };
  std::atomic<int> replies = 0;
  std::atomic<int> wrong = 0;
  std::atomic<bool> done = false;
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) {
    thread = std::thread{[&] {
      for (; !done; ++replies) {
        const std::string found = reply(*latest());
        wrong += found == expected[0] || found == expected[1] ? 0 : 1;
      }
    }};
  }
  for (std::size_t turn = 1; turn <= 20; ++turn) {
    Shared fresh = load(turn);
    std::unique_lock lock{mutex};
    current.swap(fresh);
    lock.unlock();
    for (const int until = replies + 8; replies < until;) std::this_thread::yield();
  }
  done = true;
  for (std::thread& thread : threads) thread.join();
  CHECK(wrong == 0);
}

}  // namespace nearkin::test
