#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "nearkin/models/baseline.hpp"
#include "nearkin/models/knn.hpp"
#include "nearkin/models/matrix_factorization.hpp"
#include "support/catch.hpp"
#include "support/random_ratings.hpp"

namespace nearkin::test {
namespace {

/// A list with room for every item can pass over none, so it is the oracle for a short one.
template <class Model>
void check_short_lists(const Model& model) {
  const auto is_rare_choice = [](Index item) { return item % 23 == 0; };
  std::size_t wrong = 0;
  std::size_t listed = 0;
  for (Index user = 0; user < model.catalog().ratings.users(); user += 3) {
    for (ListOptions options : {ListOptions{}, ListOptions{.accept = is_rare_choice},
                                ListOptions{.include_seen = true}}) {
      options.n = all;
      const std::vector<Recommendation> whole = model.recommend(user, options);
      for (const std::int64_t length : {1, 10}) {
        options.n = length;
        const std::vector<Recommendation> start{
            whole.begin(), whole.begin() + std::min<std::int64_t>(length, std::ssize(whole))};
        wrong += model.recommend(user, options) == start ? 0 : 1;
        listed += start.size();
      }
    }
  }
  CHECK(wrong == 0);
  CHECK(listed > 1000);
}

}  // namespace

TEST_CASE("A short list is the start of the whole one, whatever is passed over") {
  const Ratings ratings = random_ratings({150, 900, 8, 0.7});
  check_short_lists(Baseline{ratings});
  // Little penalty makes the factors outweigh the biases, and the users' norms unlike.
  check_short_lists(MatrixFactorization{
      ratings, {.solver = Solver::als, .factors = 2, .epochs = 3, .ridge = 0.1}});
  check_short_lists(ItemKnn<Cosine, SimilaritySum>{ratings, {.keep = 30}});
  check_short_lists(UserKnn<Cosine, SimilaritySum>{ratings, {.keep = 30}});
}

}  // namespace nearkin::test
