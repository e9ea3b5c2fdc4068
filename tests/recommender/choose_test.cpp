#include "nearkin/recommender/choose.hpp"

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "nearkin/models/popular.hpp"
#include "nearkin/recommender/models.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"

namespace nearkin::test {
namespace {

/// Each user takes each item with the chance that `chance(user, item)` gives.
template <class Chance>
Ratings events_by_chance(Index users, Index items, Chance chance) {
  detail::Random random{5};
  SparseRows rows{.columns = items};
  for (Index user = 0; user < users; ++user) {
    for (Index item = 0; item < items; ++item) {
      if (random.unit() < chance(user, item)) rows.indices.push_back(item);
    }
    rows.offsets.push_back(rows.indices.size());
  }
  rows.values.assign(rows.indices.size(), 1);
  return {std::move(rows), Axis::users, Feedback::events};
}

/// Users and items fall into ten clubs, and users mostly keep to theirs.
Ratings club_events() {
  return events_by_chance(
      150, 120, [](Index user, Index item) { return user % 10 == item % 10 ? 0.6 : 0.01; });
}

RankingScores default_scores(const TrainAndTest& data, const RankingTestOptions& options) {
  return evaluate_ranking(fit_model(data.train, {}, Job::recommend), {data.train, data.test},
                          options);
}

}  // namespace

TEST_CASE("The default ranker follows tastes where there are some, and says so") {
  const Ratings events = club_events();
  const Models models{events, {}, {.jobs = {Job::recommend}}};
  CHECK_THAT(models.choice(), says("rp3beta") && says("held out from 150 users"));
  for (Index user = 0; user < 20; ++user) {
    CHECK(models[Job::recommend].recommend(user).at(0).item % 10 == user % 10);
  }
}

TEST_CASE("The default ranker is Popular where users differ only by chance") {
  const Ratings events =
      events_by_chance(400, 200, [](Index /*user*/, Index item) { return 3.0 / (10 + item); });
  const RankerChoice choice = choose_ranker(events);
  CHECK(choice.recipe == Recipe{.model = ModelKind::popular});
  CHECK_THAT(choice.why, says("chose popular"));
}

TEST_CASE("The choice of a ranker is the same on any number of threads") {
  const RankerChoice one = choose_ranker(club_events(), {}, {.execution = {.threads = 1}});
  const RankerChoice many = choose_ranker(club_events(), {}, {.execution = {.threads = 8}});
  CHECK(one.recipe == many.recipe);
  CHECK(one.why == many.why);
}

TEST_CASE("On tiny data the default ranker compares nothing, and one shared user is enough") {
  const Ratings events =
      events_by_chance(2, 300, [](Index user, Index item) { return item <= user ? 1 : 0; });
  const Models models{events, {}, {.jobs = {Job::recommend}}};
  CHECK_THAT(models.choice(), says("too few users"));
  CHECK(models[Job::recommend].recommend(0).at(0).item == 1);
}

TEST_CASE("A trial of a mix lists what the model of its recipe does") {
  const Ratings events = club_events();
  const std::vector<Index> users{0, 7, 31};
  detail::RankerTrial trial{events, users, {}};
  // At this beta the trial's walk is cut exactly as the model's.
  const detail::Mix mix = GENERATE(detail::Mix{2, 0.3, 0.5, 0.25, 15}, detail::Mix{{}, 0, 1, 0.25});
  trial.use(mix);
  const AnyModel model{events, detail::recipe_of(mix), Job::recommend};
  for (const Index user : users) {
    const auto expected = model.recommend(user);
    const auto found = trial.recommend(user);
    REQUIRE(found.size() == expected.size());
    for (std::size_t at = 0; at < found.size(); ++at) {
      CHECK_THAT(found[at].score, near(expected[at].score));
    }
  }
}

TEST_CASE("Past its budget of work, the choice runs on a sample of whole users") {
  CHECK_THAT(detail::affordable_share(club_events()), near(1));
  // 100,000 squared, plus 500 for each entry.
  const auto every_item = [](Index /*user*/, Index /*item*/) { return 1; };
  CHECK_THAT(detail::affordable_share(events_by_chance(1, 100'000, every_item)), near(3 / 10.05));

  const Ratings sample = detail::sample_users(events_by_chance(2000, 3, every_item), 0.25, 0);
  const detail::TestableUsers kept{sample};
  CHECK_THAT(static_cast<double>(kept.count), near(500, 60));  // Three standard deviations.
  CHECK(sample.size() == 3 * kept.count);
}

TEST_CASE("The default ranker's recall on real events", "[data]") {
  const auto folder = data_folder();
  if (!folder) return;
  const auto recall = [](const TrainAndTest& data) {
    return default_scores(data, {.n = 20}).recall.mean;
  };
  const ReadOptions events{.columns = "1,2"};
  // LightGCN's published figure on this split.
  CHECK(recall(split_files(*folder / "gowalla/train.tsv", *folder / "gowalla/test.tsv")) > 0.182);
  CHECK(recall(split_fifth(*folder / "ml-1m/ratings.dat", events)) >= 0.263);
  CHECK(recall(split_fifth(*folder / "online-retail/customer_item_quantity.csv", events)) >= 0.34);

  const auto lead_over_popular = [&](const char* file) {
    const TrainAndTest data = split_fifth(*folder / file, events);
    return recall(data) -
           evaluate_ranking(Popular{data.train}, {data.train, data.test}, {.n = 20}).recall.mean;
  };
  CHECK(lead_over_popular("movietweetings/ratings.dat") > 0);
  // Nearly full, so there is nothing to gain, and much to lose by learning its gaps.
  CHECK_THAT(lead_over_popular("jester5k/ratings.csv"), near(0, 0.005));
}

TEST_CASE("The default ranker's nDCG on real ratings", "[data]") {
  const auto folder = data_folder();
  if (!folder) return;
  const auto ndcg = [&](const std::string& file) {
    return default_scores(split_fifth(*folder / file), {.n = 10, .relevant = 4}).ndcg.mean;
  };
  CHECK(ndcg("ml-1m/ratings.dat") >= 0.35);
  CHECK(ndcg("ml-latest-small/ratings.csv") >= 0.30);
}

}  // namespace nearkin::test
