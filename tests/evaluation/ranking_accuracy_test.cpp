#include "nearkin/evaluation/ranking_accuracy.hpp"

#include <cmath>
#include <vector>

#include "evaluation/cells.hpp"
#include "nearkin/models/popular.hpp"
#include "support/catch.hpp"

namespace nearkin::test {
namespace {

/// A host's own model, which gives everyone one list and knows nothing of what they have seen.
struct FixedList {
  std::vector<int> items;

  [[nodiscard]] std::vector<int> recommend(Index /*user*/, const ListOptions& options) const {
    std::vector<int> list = items;
    list.resize(detail::at_most(options.n, list.size()));
    return list;
  }
};

/// One user, who has item 0 of 12 in training.
RankingScores score_list(const std::vector<Index>& relevant, const std::vector<int>& list,
                         const RankingTestOptions& options) {
  const Split split{matrix_of(1, 12, ones_at({0})), matrix_of(1, 12, ones_at(relevant))};
  return evaluate_ranking(FixedList{list}, split, options);
}

}  // namespace

TEST_CASE("List metrics agree with scikit-learn and with paper") {
  // The nDCGs, and the average precision of the whole list, are from scikit-learn 1.9.1.
  const std::vector list{2, 1, 3, 7, 5, 4, 6, 8, 9, 10, 11};
  const RankingScores few = score_list({1, 4, 7}, list, {.n = 5});
  CHECK_THAT(few.precision.mean, near(0.4));
  CHECK_THAT(few.recall.mean, near(2.0 / 3));
  CHECK_THAT(few.ndcg.mean, near(0.49818925746641274, 1e-12));
  CHECK_THAT(few.map.mean, near((1.0 / 2 + 2.0 / 4) / 3));
  CHECK(few.mrr.mean == 0.5);
  CHECK(few.hit_rate.mean == 1);

  const RankingScores whole = score_list({1, 4, 7}, list, {.n = all});
  CHECK_THAT(whole.ndcg.mean, near(0.6653497124326151, 1e-12));
  CHECK_THAT(whole.map.mean, near(0.5));
  CHECK(whole.precision.mean == 0.25);

  const RankingScores many = score_list({2, 3, 4, 5, 6, 7, 8}, {3, 9, 8, 2, 10}, {.n = 5});
  CHECK_THAT(many.recall.mean, near(3.0 / 7));
  CHECK_THAT(many.ndcg.mean, near(0.6548086577531307, 1e-12));
  CHECK_THAT(many.map.mean, near((1 + 2.0 / 3 + 3.0 / 4) / 5));
}

TEST_CASE("An empty list scores 0 and counts, and a user with nothing relevant does not") {
  const Ratings train = matrix_of(3, 5, {{0, 0, 1}, {1, 1, 1}, {2, 2, 1}, {2, 3, 1}});
  const Ratings held = matrix_of(3, 5, {{0, 1, 4.1F}, {0, 2, 4}, {1, 2, 5}, {2, 0, 1}});
  const RankingTest test{train, held, {.n = 10, .relevant = 4.1}};
  REQUIRE(test.users().size() == 2);
  const Recommendation filler{.item = 2, .fallback = Fallback::too_few_neighbors};
  const std::vector<RankingTest::List> lists{{{.item = 1}, filler}, {}};
  CHECK(test.score_each(lists) == std::vector<ListMetrics<double>>{{0.1, 1, 1, 1, 1, 1}, {}});
  const RankingScores scores = test.score(lists);
  CHECK(scores.users == 2);
  CHECK(scores.recall.mean == 0.5);
  CHECK_THAT(*scores.recall.deviation, near(std::sqrt(0.5)));
  CHECK(scores.coverage == 0.5);
  CHECK(scores.fallbacks == 0.5);

  const RankingScores nothing = score_list({1}, {}, {});
  CHECK(nothing.ndcg.mean == 0);
  CHECK(nothing.coverage == 0);
  CHECK(nothing.fallbacks == 0);
}

TEST_CASE("Training items are masked before the cut, unless they are let back in") {
  CHECK(score_list({5}, {0, 5}, {.n = 1}).recall.mean == 1);
  CHECK(score_list({5}, {0, 5}, {.n = 1, .include_seen = true}).recall.mean == 0);
  const RankingScores repeated = score_list({0, 5}, {0, 5}, {.n = 2});
  CHECK(repeated.recall.mean == 0.5);
  CHECK(repeated.masked == 0.5);
  CHECK(score_list({0, 5}, {0, 5}, {.n = 2, .include_seen = true}).recall.mean == 1);
}

TEST_CASE("Users and items that only the test side has count") {
  const Split split{matrix_of(2, 2, {{0, 0, 1}, {1, 0, 1}, {1, 1, 1}}, Feedback::events),
                    matrix_of(3, 3, {{0, 1, 1}, {2, 0, 1}, {2, 2, 1}}, Feedback::events)};
  const RankingScores scores = evaluate_ranking(Popular{split.train}, split, {.n = 1});
  CHECK(scores.recall.mean == 0.75);
  CHECK(scores == evaluate_ranking(FixedList{{0, 1}}, split, {.n = 1}));
}

TEST_CASE("A ranking test refuses lists that would inflate its figures, and bad options") {
  CHECK_THROWS_WITH(score_list({1}, {1, 1}, {}), says("item 1 twice"));
  CHECK_THROWS_WITH(score_list({1}, {-1}, {}), says("listed item is -1"));
  CHECK_THROWS_WITH(score_list({1}, {}, {.n = 0}), says("n is 0"));
  CHECK_THROWS_WITH(score_list({1}, {}, {.relevant = 4}), says("no test item is relevant"));
  CHECK_THROWS_WITH(score_list({}, {}, {}), says("test side is empty"));
  const RankingTest test{matrix_of(1, 2, ones_at({0})), matrix_of(1, 2, ones_at({1}))};
  using Lists = std::vector<RankingTest::List>;
  CHECK_THROWS_WITH(test.score(Lists(1, {{.item = 0}})), says("has in training"));
  CHECK_THROWS_WITH(test.score(Lists(1, {{.item = 2}})), says("outside the catalog"));
  CHECK_THROWS_WITH(test.score(Lists(2)), says("lists is 2; expected 1"));
}

}  // namespace nearkin::test
