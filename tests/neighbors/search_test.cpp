#include "nearkin/neighbors/search.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "nearkin/similarity/measures.hpp"
#include "neighbors/plans.hpp"
#include "support/catch.hpp"
#include "support/random_ratings.hpp"

namespace {

using namespace nearkin;
using namespace nearkin::test;

/// Large enough for several threads, with long rows, short ones and twins.
Ratings skewed_ratings(bool continuous) {
  return random_ratings({900, 800, 200, 0.85, continuous});
}

/// User u has the items that `items_of(u)` lists, each rated 1.
template <class ItemsOf>
Ratings ones(Index users, Index items, ItemsOf items_of) {
  SparseRows rows{.columns = items};
  for (Index user = 0; user < users; ++user) {
    for (const Index item : items_of(user)) rows.indices.push_back(item);
    rows.offsets.push_back(rows.indices.size());
  }
  rows.values.assign(rows.indices.size(), 1);
  return {std::move(rows), Axis::users};
}

bool same_rows(std::span<const Neighbor> a, std::span<const Neighbor> b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end());
}

struct Throws {
  using Sums = Overlap;
  [[nodiscard]] float finish(Overlap /*shared*/, Profile /*source*/, Profile /*target*/) const {
    throw std::logic_error{"the host's own"};
  }
};

}  // namespace

TEST_CASE("The plan takes panels for dense rows, and none for sparse ones") {
  const auto head = [](const Shape& shape, Simd simd) {
    const Vectors items{random_ratings(shape), Axis::items};
    return detail::choose_head(*detail::make_scorer(Cosine{}, items, {}), simd).size();
  };
  for (const Simd simd : kernel_paths()) {
    CHECK(head({1000, 300, 0.5}, simd) >= 128);
    CHECK(head({1000, 300, 0.005}, simd) == 0);
  }
}

TEST_CASE("Sums of stars stay exact past what 16 bits hold") {
  const Ratings ratings = random_ratings({5000, 3, 0.9});
  const Vectors items{ratings, Axis::items};
  const auto scorer = detail::make_scorer(Pearson{}, items, {.negative = true});
  for (const Simd simd : kernel_paths()) {
    const NeighborGraph graph =
        detail::search(*scorer, plan_with_head(*scorer, simd, 1), {.execution = {.simd = simd}});
    REQUIRE(graph[0].size() == 2);
    CHECK(graph[0][0].similarity == compare(Pearson{}, items, 0, graph[0][0].index).similarity);
  }
}

TEST_CASE("A search gives the same bits on any threads, for any rows and for any keep") {
  const auto check = [](const auto& measure, const Vectors& vectors) {
    const auto scorer = detail::make_scorer(measure, vectors, {});
    for (const Simd simd : kernel_paths()) {
      const auto search = [&](std::int64_t keep, int threads,
                              const std::optional<std::vector<Index>>& rows) {
        return detail::search(
            *scorer, plan_with_head(*scorer, simd, 4),
            {.keep = keep, .rows = rows, .execution = {.threads = threads, .simd = simd}});
      };
      const NeighborGraph graph = search(20, 1, {});
      CHECK((search(20, 2, {}) == graph));
      CHECK((search(20, 8, {}) == graph));

      std::vector<Index> thirds;
      for (Index row = 0; row < graph.rows(); row += 3) thirds.push_back(row);
      const NeighborGraph some = search(20, 2, thirds);
      const NeighborGraph everything = search(all, 2, {});
      Index wrong = 0;
      for (Index row = 0; row < graph.rows(); ++row) {
        if (!same_rows(some[row], graph.nearest(row, row % 3 == 0 ? all : 0))) ++wrong;
        if (!same_rows(everything.nearest(row, 20), graph[row])) ++wrong;
      }
      CHECK(wrong == 0);
    }
  };
  check(Cosine{}, {skewed_ratings(false), Axis::items});
  check(BaselineCosine{}, {skewed_ratings(true), Axis::users});
  check(Pearson{}, {skewed_ratings(true), Axis::items});
  check(Rp3Beta{}, {skewed_ratings(false), Axis::users});
}

TEST_CASE("A cosine has the same bits from a panel as from the scatter") {
  const Vectors items{random_ratings({90, 70, 0.3, 0, true}), Axis::items};
  for (const double shrink : {0, 4}) {
    const auto scorer = detail::make_scorer(Cosine{}, items, {.shrink = shrink});
    for (const Simd simd : kernel_paths()) {
      const auto with_head = [&](Index one_in) {
        return detail::search(*scorer, plan_with_head(*scorer, simd, one_in),
                              {.execution = {.simd = simd}});
      };
      CHECK(with_head(0) == with_head(1));
    }
  }
}

TEST_CASE("The best of many candidates are those that a full sort gives") {
  detail::Random random{3};
  detail::SearchScratch scratch;
  for (const Simd simd : kernel_paths()) {
    for (const std::size_t count : {0U, 1U, 15U, 33U, 64U, 129U, 1000U, 5000U}) {
      for (const std::size_t wanted : {1U, 2U, 31U, 100U, 101U, 128U, 700U, 701U}) {
        // With few values most candidates tie. A zero is never kept.
        const Index levels = wanted % 2 == 0 ? 9 : 3000;
        // So few count that the first floors leave too few.
        const auto counts = [](Index at) { return at % 3 == 0; };
        const auto index_at = [](Index at) { return at * 7919 % 5003; };
        std::vector<float> scores(count + detail::score_block);
        std::vector<Neighbor> expected;
        for (Index at = 0; at < count; ++at) {
          scores[at] = static_cast<float>(random.below(levels)) - 3;
          if (std::abs(scores[at]) > 0 && counts(at))
            expected.push_back({index_at(at), scores[at]});
        }
        std::sort(expected.begin(), expected.end(), [](Neighbor a, Neighbor b) {
          return std::pair{-a.similarity, a.index} < std::pair{-b.similarity, b.index};
        });
        expected.resize(std::min(wanted, expected.size()));

        detail::TopK top{simd, wanted, scratch};
        top.start(detail::lowest_key({.negative = true}));
        bool is_in_range = true;
        top.offer_best(scores.data(), count, wanted, [&](Index at) {
          is_in_range = is_in_range && at < count;
          return detail::Candidate{index_at(at), counts(at)};
        });
        CHECK(is_in_range);
        top.sort();
        std::vector<Neighbor> found(wanted);
        found.resize(top.write(found, unknown));
        CHECK(same_rows(found, expected));
      }
    }
  }
}

TEST_CASE("A stamp is above every cell, also once the stamps have run out") {
  detail::Stamped cells{detail::Stamped::last_stamp - 2};
  for (int use = 0; use < 4; ++use) {
    std::uint64_t* const first = cells.start(1);
    CHECK(*first < cells.stamp());
    *first = cells.stamp() | 0xFFFF'FFFF;
  }
}

TEST_CASE("Among identical items, ties go to the lower index and none is its own neighbor") {
  std::vector<Index> everything(64);
  std::iota(everything.begin(), everything.end(), 0);
  for (const Index users : {1U, 40U}) {
    const Ratings ratings = ones(users, 64, [&](Index) { return everything; });
    for (const int threads : {1, 2, 8}) {
      const NeighborGraph graph =
          find_neighbors(ratings, Axis::items, Jaccard{}, {.keep = 5, .execution = {threads}});
      CHECK(same_rows(graph[2], std::vector<Neighbor>{{0, 1}, {1, 1}, {3, 1}, {4, 1}, {5, 1}}));
      CHECK(same_rows(graph[63], std::vector<Neighbor>{{0, 1}, {1, 1}, {2, 1}, {3, 1}, {4, 1}}));
    }
  }
}

TEST_CASE("Memory follows the pairs that meet, not keep or the square of the rows") {
  const Ratings chain =
      ones(100'000, 100'001, [](Index user) { return std::array{user, user + 1}; });
  const NeighborGraph graph = find_neighbors(chain, Axis::users, Cosine{}, {.keep = 2'000'000'000});
  CHECK(graph.entries.size() == 2 * 99'999);
  CHECK(graph[500].size() == 2);
  CHECK_THAT(graph[500][0].similarity, near(0.5));
}

TEST_CASE("Users who all have just the same item share one search") {
  const Ratings crowd = ones(300'000, 1, [](Index) { return std::array{Index{0}}; });
  const NeighborGraph graph = find_neighbors(crowd, Axis::users, Cosine{}, {.keep = 2});
  CHECK(same_rows(graph[0], std::vector<Neighbor>{{1, 1}, {2, 1}}));
  CHECK(same_rows(graph[299'999], std::vector<Neighbor>{{0, 1}, {1, 1}}));
}

TEST_CASE("A search past its budgets is refused, with the cause and the way out") {
  // Everyone has item 7, and one of their own.
  const Ratings hub =
      ones(200'000, 200'008, [](Index user) { return std::array{Index{7}, user + 8}; });
  CHECK_THROWS_WITH(find_neighbors(hub, Axis::users, Cosine{}),
                    says("item 7, with 200000 entries") && says("max_degree"));
  // 4e10 neighbors: past 2^31, and past any memory.
  CHECK_THROWS_WITH(
      find_neighbors(hub, Axis::users, Cosine{}, {.keep = all, .limits = {.max_work = 1e12}}),
      says("item 7, with 200000 entries. Lower keep, or raise max_bytes"));
}

TEST_CASE("Bad search options are named") {
  const Ratings ratings = random_ratings({5, 5});
  const auto search = [&](const SearchOptions& options) {
    return find_neighbors(ratings, Axis::items, Cosine{}, options);
  };
  CHECK_THROWS_WITH(search({.keep = 0}), says("keep is 0"));
  CHECK_THROWS_WITH(search({.rules = {.min_overlap = 0}}), says("min_overlap is 0"));
  CHECK_THROWS_WITH(search({.rules = {.min_similarity = -0.5}}), says("min_similarity is -0.5"));
  CHECK_THROWS_WITH(search({.rules = {.shrink = -1}}), says("shrink is -1"));
  CHECK_THROWS_WITH(search({.rows = {{5}}}), says("a row is 5"));
  CHECK_THROWS_WITH(find_neighbors(ratings, Axis::items, Chebyshev{Over::whole}),
                    says("over is all"));
}

TEST_CASE("A measure's exception and a cancellation reach the caller") {
  const Ratings ratings = skewed_ratings(false);
  CHECK_THROWS_AS(find_neighbors(ratings, Axis::items, Throws{}, {.execution = {2}}),
                  std::logic_error);
  const Execution cancelling{
      2, [](const Progress& progress) { return progress.stage != "finding neighbors"; }};
  CHECK_THROWS_AS(find_neighbors(ratings, Axis::items, Cosine{}, {.execution = cancelling}),
                  Cancelled);
}

TEST_CASE("A matrix with no entries, or no rows, has no neighbors") {
  for (const Index users : {0U, 3U}) {
    const Ratings empty = ones(users, 4, [](Index) { return std::vector<Index>{}; });
    CHECK(find_neighbors(empty, Axis::users, Pearson{}).neighbors() == 0);
    CHECK(find_neighbors(empty, Axis::items, Mahalanobis{}).neighbors() == 0);
  }
}
