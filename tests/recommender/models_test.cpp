#include "nearkin/recommender/models.hpp"

#include <string>

#include "nearkin/evaluation/ranking_accuracy.hpp"
#include "nearkin/evaluation/rating_accuracy.hpp"
#include "nearkin/models/knn.hpp"
#include "recommender/answers.hpp"
#include "support/catch.hpp"

namespace nearkin::test {

TEST_CASE("each job has its own default", "[models]") {
  const Split split = holdout(ratings_from_tastes(80, 30, 0.5), {});
  const AnyModel predictor = fit_model(split.train, {}, Job::predict);
  CHECK(evaluate_ratings(predictor, split).rmse ==
        evaluate_ratings(ItemKnn{split.train}, split).rmse);
  const AnyModel ranker = fit_model(split.train, {.model = ModelKind::ease}, Job::recommend);
  CHECK(evaluate_ranking(ranker, split).ndcg == evaluate_ranking(Ease{split.train}, split).ndcg);
  const Recipe similar = fit_model(split.train, {}, Job::similar).recipe();
  CHECK(similar.similarity == Similarity::cosine);
  CHECK(similar.shrink > 0);
}

TEST_CASE("a named model or measure applies to every job that it can do", "[models]") {
  const Ratings ratings = Dataset{made_up_rows()}.ratings();
  const Models pearson{ratings, {.similarity = Similarity::pearson}};
  for (const Job job : every_job) CHECK(pearson[job].recipe().similarity == Similarity::pearson);

  const Models popular{ratings, {.model = ModelKind::popular}};
  CHECK(popular.serves(Job::recommend));
  CHECK_THROWS_WITH(popular[Job::predict], says("popular ranks items"));
  CHECK_THROWS_WITH(fit_model(ratings, {.model = ModelKind::baseline}, Job::similar),
                    says("no neighbors"));
  CHECK_THROWS_WITH(Models(ratings, {}, {.jobs = {Job::predict}})[Job::similar],
                    says("not fitted for similar"));
  CHECK_THROWS_WITH(Models(ratings, parse_recipes("[predict]"), {.jobs = {Job::similar}}),
                    says("no part for similar"));

  const Ratings events{ratings.by_user(), Axis::users, Feedback::events};
  CHECK_THROWS_WITH(Models{events}[Job::predict], says("use recommend"));
  CHECK_THROWS_WITH(Models(events, {.model = ModelKind::sgd}), says("needs ratings"));
  CHECK_THROWS_WITH(Models(events, {.center = Center::mean}), says("on events"));
}

TEST_CASE("jobs with equal settings share their work", "[models]") {
  const Ratings ratings = Dataset{made_up_rows()}.ratings();
  const auto graph = [](const AnyModel& model) { return &model.get_if<Knn>()->graph(); };
  const Models plain{ratings, {.textbook = true}};
  const Models factors{ratings, {.model = ModelKind::als, .scale = Scale{0, 9}}};
  for (const Job job : every_job) {
    CHECK(graph(plain[job]) == graph(plain[Job::predict]));
    CHECK(factors[job].engine() == factors[Job::predict].engine());
  }

  const AnyModel first{ratings, {}, Job::predict};
  const Recipe other_vote{.k = 2, .power = 2, .center = Center::mean};
  const AnyModel second = first.refit(other_vote);
  CHECK(graph(second) == graph(first));
  CHECK(second.predict(3, 5) == AnyModel{ratings, other_vote, Job::predict}.predict(3, 5));
  CHECK(graph(first.refit({.shrink = 3})) != graph(first));
  CHECK(graph(first.refit({.reg_user = 3})) != graph(first));
}

TEST_CASE("similar is exact on both axes and past the graph that is held", "[models]") {
  const Ratings ratings = ratings_from_tastes(130, 120, 0.3);
  const AnyModel model{ratings, {.shrink = 4}, Job::similar};
  for (const Axis axis : {Axis::users, Axis::items}) {
    const NeighborGraph exact =
        find_neighbors(ratings, axis, Cosine{}, {.keep = all, .rules = {.shrink = 4}});
    const auto lists = model.similar_all(axis, {.n = 110});
    for (const Index row : {0U, 7U, 119U}) {
      const std::vector<Similar> list = model.similar(axis, row, {.n = 110});
      REQUIRE(list.size() == 110);
      CHECK(lists[row] == list);
      for (std::size_t at = 0; at < list.size(); ++at) {
        CHECK(Neighbor{list[at].neighbor, list[at].similarity} == exact[row][at]);
      }
      const Index last = exact[row].back().index;
      const auto allowed = model.similar(axis, row, {.allow = std::vector{last}});
      REQUIRE(allowed.size() == 1);
      CHECK(allowed[0].overlap == overlap(ratings.by(axis)[row], ratings.by(axis)[last]));
    }
    CHECK(AnyModel{ratings, {.keep = 3}, Job::similar}.similar(axis, 0).size() == 3);
    CHECK(model.similar(axis, unknown).empty());
  }
}

}  // namespace nearkin::test
