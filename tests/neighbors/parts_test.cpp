#include "nearkin/neighbors/parts.hpp"

#include <string>
#include <vector>

#include "nearkin/similarity/measures.hpp"
#include "support/catch.hpp"
#include "support/random_ratings.hpp"
#include "support/scratch.hpp"

using namespace nearkin;
using namespace nearkin::test;

TEST_CASE("Saved parts merge into the graph of one search") {
  const Vectors items{random_ratings({1200, 500, 600, 0.8, true}), Axis::items};
  REQUIRE(
      !detail::choose_head(*detail::make_scorer(BaselineCosine{}, items, {}), resolve(Simd::best))
           .empty());
  const NeighborGraph whole = find_neighbors(items, BaselineCosine{}, {.keep = 30});
  const ScratchFolder folder;
  for (const int count : {1, 3}) {
    std::vector<GraphPart> parts;
    for (int part = count - 1; part >= 0; --part) {
      find_part(items, BaselineCosine{}, RowRange::share(items, part, count), {.keep = 30})
          .save(folder / "part");
      parts.push_back(GraphPart::load(folder / "part"));
    }
    CHECK((merge_parts(parts) == whole));
  }
}

TEST_CASE("Parts that do not belong together are refused") {
  const Vectors items{random_ratings({60, 40}), Axis::items};
  const GraphPart first = find_part(items, Tversky{}, {0, 20});
  const auto with = [&](const GraphPart& second) {
    return merge_parts(std::vector{first, second});
  };
  CHECK((with(find_part(items, Tversky{}, {20, 40})) == find_neighbors(items, Tversky{})));

  const Vectors others{random_ratings({.users = 60, .items = 40, .seed = 2}), Axis::items};
  CHECK_THROWS_WITH(with(find_part(others, Tversky{}, {20, 40})), says("other data"));
  CHECK_THROWS_WITH(with(find_part(items, Tversky{0.6, 0.5}, {20, 40})), says("other settings"));
  CHECK_THROWS_WITH(with(find_part(items, Jaccard{}, {20, 40})), says("other settings"));
  CHECK_THROWS_WITH(with(find_part(items, Tversky{}, {20, 40}, {.keep = 99})),
                    says("other settings"));
  GraphPart elsewhere = find_part(items, Tversky{}, {20, 40});
  elsewhere.simd = first.simd == Simd::portable ? Simd::avx2 : Simd::portable;
  CHECK_THROWS_WITH(with(elsewhere), says("another kernel path"));
  CHECK_THROWS_WITH(with(find_part(items, Tversky{}, {21, 40})), says("no part has row 20"));
  CHECK_THROWS_WITH(with(find_part(items, Tversky{}, {19, 40})), says("row 19 is in two parts"));
  CHECK_THROWS_WITH(merge_parts({}), says("no parts"));
  CHECK_THROWS_WITH(find_part(items, Tversky{}, {20, 41}), says("20 to 41"));
}

TEST_CASE("A damaged part is refused") {
  const Vectors items{random_ratings({20, 8}), Axis::items};
  const std::string bytes = find_part(items, Jaccard{}, {2, 5}).to_bytes();
  CHECK(GraphPart::from_bytes(bytes).rows.last == 5);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] = static_cast<char>(changed[at] ^ 4);
    CHECK_THROWS_AS(GraphPart::from_bytes(changed), DataError);
    CHECK_THROWS_AS(GraphPart::from_bytes(bytes.substr(0, at)), DataError);
  }
}
