#include "nearkin/data/ratings.hpp"

#include <Eigen/SparseCore>
#include <algorithm>
#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/random_ratings.hpp"

namespace nearkin::test {
namespace {

/// Three users and four items. User 1 and item 2 have no ratings, and one rating is 0.
template <class Matrix = Eigen::SparseMatrix<float>>
Matrix four_ratings_with_gaps() {
  Matrix matrix(3, 4);
  matrix.insert(0, 0) = 5;
  matrix.insert(0, 3) = 0;
  matrix.insert(2, 0) = -1;
  matrix.insert(2, 1) = 2;
  return matrix;
}

/// Each row in brackets, as "index:value" entries.
std::string spell_rows(const SparseRows& rows) {
  std::string text;
  for (Index row = 0; row < rows.rows(); ++row) {
    text += '[';
    for (std::size_t entry = 0; entry < rows.degree(row); ++entry) {
      text += detail::concat(entry > 0 ? " " : "", rows[row].indices[entry], ':',
                             rows[row].values[entry]);
    }
    text += ']';
  }
  return text;
}

void check_four_ratings(const Ratings& ratings) {
  CHECK(ratings.users() == 3);
  CHECK(ratings.items() == 4);
  CHECK(ratings.size() == 4);
  CHECK(ratings.mean() == 1.5);
  CHECK(ratings.range() == Scale{-1, 5});
  CHECK(spell_rows(ratings.by(Axis::users)) == "[0:5 3:0][][0:-1 1:2]");
  CHECK(spell_rows(ratings.by(Axis::items)) == "[0:5 2:-1][2:2][][0:0]");
}

TEMPLATE_TEST_CASE("Ratings reads a matrix of either order, or a map of one", "[ratings]",
                   Eigen::SparseMatrix<float>, (Eigen::SparseMatrix<double, Eigen::RowMajor>)) {
  auto matrix = four_ratings_with_gaps<TestType>();
  matrix.uncompress();
  check_four_ratings(Ratings{matrix});
  matrix.makeCompressed();
  check_four_ratings(Ratings{matrix});
  check_four_ratings(Ratings{Eigen::Map<const TestType>{
      3, 4, 4, matrix.outerIndexPtr(), matrix.innerIndexPtr(), matrix.valuePtr()}});
}

TEST_CASE("Ratings reads expressions", "[ratings]") {
  const auto matrix = four_ratings_with_gaps();
  const auto by_user = [](const auto& source) { return spell_rows(Ratings{source}.by_user()); };
  CHECK(by_user(matrix.transpose()) == "[0:5 2:-1][2:2][][0:0]");
  CHECK(by_user(matrix * 2.0F + matrix) == "[0:15 3:0][][0:-3 1:6]");
  CHECK(by_user(matrix.block(1, 1, 2, 3)) == "[][0:2]");
  CHECK(by_user(matrix.row(2)) == "[0:-1 1:2]");
  CHECK(by_user(matrix.col(0)) == "[0:5][][0:-1]");
  CHECK(by_user(matrix.toDense().sparseView()) == "[0:5][][0:-1 1:2]");
}

TEST_CASE("Ratings owns its values, and copies share them", "[ratings]") {
  auto matrix = four_ratings_with_gaps();
  const Ratings ratings{matrix};
  matrix.coeffRef(0, 0) = 1;
  check_four_ratings(ratings);
  CHECK(Ratings{ratings}.by_user().values.data() == ratings.by_user().values.data());
}

TEST_CASE("Ratings may be empty", "[ratings]") {
  const Index side = GENERATE(0U, 2U);
  const Ratings ratings{Eigen::SparseMatrix<float>(side, side)};
  CHECK(ratings.users() == side);
  CHECK(ratings.items() == side);
  CHECK(ratings.mean() == 0);
  CHECK(ratings.range() == Scale{0, 0});
}

TEST_CASE("Ratings refuses a bad value, naming its place", "[ratings]") {
  using Limits = std::numeric_limits<double>;
  auto by_user = four_ratings_with_gaps<Eigen::SparseMatrix<double, Eigen::RowMajor>>();
  by_user.coeffRef(2, 1) = GENERATE(Limits::quiet_NaN(), -Limits::infinity(), 2e9, 1e300);
  const Eigen::SparseMatrix<double> by_item = by_user;
  CHECK_THROWS_AS(Ratings{by_user}, DataError);
  CHECK_THROWS_WITH(Ratings{by_user}, says("user 2, item 1"));
  CHECK_THROWS_WITH(Ratings{by_item}, says("user 2, item 1"));
}

TEST_CASE("Ratings refuses an event whose weight is not positive", "[ratings]") {
  auto matrix = four_ratings_with_gaps();
  CHECK_THROWS_WITH(Ratings(matrix, Feedback::events), says("user 2, item 0 has weight -1"));
  matrix.coeffRef(2, 0) = 1;
  CHECK_THROWS_WITH(Ratings(matrix, Feedback::events), says("user 0, item 3 has weight 0"));
  matrix.coeffRef(0, 3) = 1;
  CHECK(Ratings(matrix, Feedback::events).feedback() == Feedback::events);
}

TEST_CASE("Ratings refuses malformed rows", "[ratings]") {
  const auto build = [](std::vector<std::size_t> offsets, detail::Buffer<Index> indices) {
    return Ratings{{3, std::move(offsets), std::move(indices), {1, 2}}, Axis::users};
  };
  CHECK(spell_rows(build({0, 2}, {0, 2}).by_user()) == "[0:1 2:2]");
  CHECK_THROWS_WITH(build({}, {0, 2}), says("offsets"));
  CHECK_THROWS_WITH(build({1, 2}, {0, 2}), says("offsets"));
  CHECK_THROWS_WITH(build({0, 5, 2}, {0, 2}), says("offsets"));
  CHECK_THROWS_AS(build({0, 3}, {0, 1, 2}), DataError);
  CHECK_THROWS_WITH(build({0, 2}, {1, 1}), says("user 0, item 1"));
  CHECK_THROWS_WITH(build({0, 2}, {2, 0}), says("user 0, item 0"));
  CHECK_THROWS_WITH(build({0, 2}, {0, 3}), says("user 0, item 3"));
}

}  // namespace
TEST_CASE("A transposition in parts holds each entry in its place") {
  const SparseRows rows = random_ratings({23, 17}).by_user();
  for (const unsigned parts : {1U, 2U, 5U, 30U}) {
    const SparseRows columns =
        detail::transpose(rows.rows(), rows.columns, [&](Index row) { return rows[row]; }, parts);
    for (Index column = 0; column < rows.columns; ++column) {
      std::vector<Index> holders;
      std::vector<float> values;
      for (Index row = 0; row < rows.rows(); ++row) {
        const auto found = std::ranges::find(rows[row].indices, column);
        if (found == rows[row].indices.end()) continue;
        holders.push_back(row);
        values.push_back(
            rows[row].values[static_cast<std::size_t>(found - rows[row].indices.begin())]);
      }
      CHECK(std::ranges::equal(columns[column].indices, holders));
      CHECK(std::ranges::equal(columns[column].values, values));
    }
  }
}

}  // namespace nearkin::test
