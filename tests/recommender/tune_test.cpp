#include "nearkin/recommender/tune.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <vector>

#include "support/catch.hpp"
#include "support/data.hpp"
#include "support/tastes.hpp"

namespace nearkin::test {
namespace {

Ratings tastes_to_tune() { return ratings_from_tastes(30, 24, 0.5); }

bool has_trial_of(const Tuning& tuning, ModelKind model) {
  return std::ranges::any_of(tuning.trials,
                             [&](const Trial& trial) { return trial.recipe.model == model; });
}

const Recipe item_pearson{.model = ModelKind::item_knn, .similarity = Similarity::pearson};

}  // namespace

TEST_CASE("tune ranks every kind of predictor by RMSE") {
  const Tuning tuning = tune(tastes_to_tune(), {}, {.execution = {.threads = 1}});
  CHECK(tuning.metric == "rmse");
  CHECK(std::ranges::is_sorted(tuning.trials, {}, &Trial::score));
  using enum ModelKind;
  for (const ModelKind model : {item_knn, user_knn, baseline, sgd, als}) {
    CHECK(has_trial_of(tuning, model));
  }
  CHECK(tuning.best().recipe.model != baseline);
  CHECK(tuning.curves.size() == 24);
  for (const Curve& curve : tuning.curves) {
    CHECK(curve.points.size() == 6);
    for (const Curve::Point& point : curve.points) CHECK(point.score >= tuning.best().score);
  }
  CHECK(tuning.skipped.empty());
  CHECK_FALSE(tuning.out_of_time);
}

TEST_CASE("A trial's score is what its recipe gets when it is fitted afresh") {
  const Ratings ratings = tastes_to_tune();
  const Tuning tuning = tune(ratings, item_pearson);
  const Folds folds{ratings, {.count = 6}};
  for (const Trial& trial : tuning.trials) {
    double squares = 0;
    std::size_t rows = 0;
    for (const int fold : {0, 1, 2}) {
      const Split split = folds[fold];
      const auto scores =
          evaluate_ratings(AnyModel{split.train, trial.recipe, Job::predict}, split);
      squares += scores.rmse * scores.rmse * static_cast<double>(scores.rows);
      rows += scores.rows;
    }
    CHECK(tuning.tested == rows);
    CHECK_THAT(trial.score * trial.score, near(squares / static_cast<double>(rows)));
  }
}

TEST_CASE("A gain multiplies a prediction's distance from its center") {
  const auto explain = [](double gain) {
    return AnyModel{tastes_to_tune(), {.gain = gain}, Job::predict}.explain_prediction(0, 0);
  };
  const auto offset = [](const Explanation& why) { return why.value - why.clipping - why.base; };
  REQUIRE(std::abs(offset(explain(1))) > 0.01);
  CHECK_THAT(offset(explain(1.5)), near(1.5 * offset(explain(1)), 1e-5));
  CHECK_THROWS_WITH(explain(0), says("gain is 0"));
}

TEST_CASE("tune gives the same figures on any number of threads") {
  const Tuning one = tune(tastes_to_tune(), item_pearson, {.execution = {.threads = 1}});
  const Tuning many = tune(tastes_to_tune(), item_pearson, {.execution = {.threads = 8}});
  CHECK(std::ranges::equal(one.trials, many.trials, {}, &Trial::recipe, &Trial::recipe));
  CHECK(std::ranges::equal(one.trials, many.trials, {}, &Trial::score, &Trial::score));
}

TEST_CASE("tune keeps the fields that the recipe names") {
  const Tuning tuning =
      tune(tastes_to_tune(), {.similarity = Similarity::cosine, .k = 7, .damping = 0.5});
  CHECK(has_trial_of(tuning, ModelKind::user_knn));
  for (const Trial& trial : tuning.trials) {
    CHECK(trial.recipe.similarity == Similarity::cosine);
    CHECK(trial.recipe.k == 7);
    CHECK(trial.recipe.damping == 0.5);
  }
  REQUIRE(tuning.curves.size() == 2);
  CHECK(tuning.curves[0].points.size() == 1);
  CHECK(tune(tastes_to_tune(), {.model = ModelKind::baseline}).trials.size() == 1);
}

TEST_CASE("tune compares lists for events, and for ratings on request") {
  const Ratings liked =
      with_values(tastes_to_tune(), [](Index /*user*/, Index /*item*/, float) { return 1.0F; });
  const Tuning events = tune({liked.by_user(), Axis::users, Feedback::events});
  CHECK(events.job == Job::recommend);
  CHECK(events.top == 10);
  CHECK(std::ranges::is_sorted(events.trials, std::greater{}, &Trial::score));
  using enum ModelKind;
  for (const ModelKind model : {ease, popular, item_knn, user_knn}) {
    CHECK(has_trial_of(events, model));
  }
  const Tuning rated = tune(tastes_to_tune(), {.model = ease}, {.top = 3, .relevant = 3});
  CHECK(rated.metric == "ndcg");
  CHECK(rated.best().recipe.model == ease);
  CHECK(rated.curves.empty());
}

TEST_CASE("tune reports recipes that pass a limit, and goes on") {
  const Tuning tuning = tune(tastes_to_tune(), {}, {.limits = {.max_work = 10}});
  CHECK(has_trial_of(tuning, ModelKind::baseline));
  REQUIRE_FALSE(tuning.skipped.empty());
  CHECK_THAT(tuning.skipped[0].reason, says("max_work"));
  CHECK_THROWS_AS(tune(tastes_to_tune(), item_pearson, {.limits = {.max_work = 10}}),
                  LimitExceeded);
}

TEST_CASE("tune stops at its time budget with one score, or when it is cancelled") {
  const Tuning hurried = tune(tastes_to_tune(), {}, {.seconds = 0});
  CHECK(hurried.out_of_time);
  CHECK(hurried.tried == 1);

  std::vector<std::size_t> steps;
  const auto until_third = [&](const Progress& progress) {
    steps.push_back(progress.done);
    return progress.stage == "tuning" && progress.done < 2;
  };
  CHECK_THROWS_AS(tune(tastes_to_tune(), {}, {.execution = {.progress = until_third}}), Cancelled);
  CHECK(std::ranges::is_sorted(steps));
  CHECK(steps.back() == 2);
}

TEST_CASE("tune refuses options that it cannot use") {
  const Ratings ratings = tastes_to_tune();
  CHECK_THROWS_WITH(tune(ratings, {}, {.top = 0}), says("top is 0"));
  CHECK_THROWS_WITH(tune(ratings, {}, {.relevant = 4}), says("relevant"));
  CHECK_THROWS_WITH(tune(ratings, {}, {.seconds = -1}), says("seconds is -1"));
  CHECK_THROWS_WITH(tune(ratings, {.k = 0}), says("k is 0"));
  CHECK_THROWS_WITH(tune(ratings, {.lambda = 5}), says("lambda"));
  CHECK_THROWS_WITH(tune(ratings, {.model = ModelKind::ease}), says("predicts no rating"));
  CHECK_THROWS_AS(tune(ratings_from_tastes(1, 3, 1)), DataError);
}

TEST_CASE("Tuning an item-item model improves on its defaults, on rows that it never saw",
          "[data]") {
  const auto folder = data_folder();
  if (!folder) return;
  const TrainAndTest data = split_files(*folder / "ml-100k/u1.base", *folder / "ml-100k/u1.test");
  const auto rmse = [&](const Recipe& recipe) {
    return evaluate_ratings(AnyModel{data.train, recipe, Job::predict}, {data.train, data.test})
        .rmse;
  };
  const Recipe usual{.model = ModelKind::item_knn, .similarity = Similarity::baseline_cosine};
  CHECK(rmse(tune(data.train, usual).best().recipe) < rmse(usual));
}

}  // namespace nearkin::test
