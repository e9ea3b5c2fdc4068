#include <cmath>
#include <numbers>
#include <string>

#include "nearkin/similarity/measures.hpp"
#include "support/catch.hpp"
#include "support/table.hpp"

namespace nearkin::test {
namespace {

template <class M>
Comparison of_users(const M& measure, const std::string& text, int source = 0, int target = 1) {
  return compare(measure, Vectors{table(text), Axis::users}, source, target);
}

template <class M>
double alike(const M& measure, const std::string& text, int source = 0, int target = 1) {
  return of_users(measure, text, source, target).similarity;
}

TEST_CASE("The three readers compare as in the book") {
  CHECK_THAT(alike(Jaccard{}, books::readers, 0, 1), near(0.2));
  CHECK_THAT(alike(Jaccard{}, books::readers, 0, 2), near(0.5));
  CHECK_THAT(alike(Cosine{}, books::readers, 0, 1), near(0.379869));
  CHECK_THAT(alike(Cosine{}, books::readers, 0, 2), near(0.322031));
  CHECK_THAT(alike(CenteredCosine{}, books::readers, 0, 1), near(0.092450));
  CHECK_THAT(alike(CenteredCosine{}, books::readers, 0, 2), near(-0.559085));
}

TEST_CASE("Pearson takes its means over the shared entries") {
  CHECK_THAT(alike(Pearson{}, books::survey, 0, 1), near(-1));
  CHECK(alike(Pearson{}, books::survey, 0, 3) == 0);
  CHECK_THAT(alike(Pearson{}, books::survey, 0, 4), near(0.755929));
  CHECK_THAT(alike(Pearson{}, books::alice_bob_carol, 1, 0), near(0.976296));
  CHECK_THAT(alike(Pearson{}, books::alice_bob_carol, 1, 2), near(-0.992835));
}

TEST_CASE("A cosine's norms run over whole vectors or over shared entries") {
  CHECK_THAT(alike(Cosine{}, books::alice_bob_carol, 1, 0), near(0.805829));
  CHECK_THAT(alike(Cosine{}, books::alice_bob_carol, 1, 2), near(0.770437));
  CHECK_THAT(alike(Cosine{Over::shared}, books::alice_bob_carol, 1, 0), near(0.986117));
  CHECK_THAT(alike(Cosine{Over::shared}, books::alice_bob_carol, 1, 2), near(0.776528));

  const CenteredCosine centered{Over::shared};
  CHECK_THAT(alike(centered, books::aggarwal, 2, 0), near(0.894427));
  CHECK_THAT(alike(centered, books::aggarwal, 2, 1), near(0.938474));
  CHECK_THAT(alike(centered, books::aggarwal, 2, 3), near(-1));
  CHECK_THAT(alike(centered, books::aggarwal, 2, 4), near(-0.816497));

  // One shared item is not a perfect match.
  CHECK_THAT(alike(Cosine{}, "1 5 . / 5 . 5"), near(0.138675));
}

TEST_CASE("Bob's distances to Alice are those worked out on paper") {
  const auto matrix = sparse_table(books::alice_bob_carol);
  const auto bob = matrix.row(1);
  const auto alice = matrix.row(0);
  CHECK_THAT(Manhattan{}.distance(bob, alice), near(2));
  CHECK_THAT(Euclidean{}.distance(bob, alice), near(1.224745));
  CHECK_THAT(Minkowski{}.distance(bob, alice), near(1.077217));
  CHECK_THAT(Chebyshev{}.distance(bob, alice), near(1));
  CHECK_THAT(Hamming{}.distance(bob, alice), near(3));
  CHECK_THAT(Msd{}.distance(bob, alice), near(1.5 / 4));

  // Over whole vectors, Alice's 5 stands against a 0.
  CHECK_THAT(Manhattan{Over::whole}.distance(bob, alice), near(7));
  CHECK_THAT(Euclidean{Over::whole}.distance(bob, alice), near(std::sqrt(26.5)));
  CHECK_THAT(Chebyshev{Over::whole}.distance(bob, alice), near(5));
  CHECK_THAT(Hamming{Over::whole}.distance(bob, alice), near(4));

  CHECK_THAT(Euclidean::textbook()(bob, alice), near(1 / (1 + std::sqrt(1.5))));
  CHECK_THAT((Euclidean{.weight = DistanceWeight::per_entry}(bob, alice)),
             near(1 / (1 + std::sqrt(1.5 / 4))));
}

TEST_CASE("Pearson finds no correlation in rounding") {
  CHECK(alike(Pearson{}, "0.7 0.7 0.7 0.7 0.7 / 1 2 3 4 5") == 0);
  CHECK(alike(Pearson{}, "3.3 3.3 3.3 1 / 1 2 5 .") == 0);
  CHECK(alike(Pearson{}, "3.3 3.3 3.3 4.9 / 1 2 5 .", 1, 0) == 0);
  CHECK(alike(Pearson{}, "3.3 3.3 3.3 0.1 1000 / 1.1 2 5 . .") == 0);
}

TEST_CASE("An offset of a million leaves Pearson as it is") {
  CHECK_THAT(alike(Pearson{}, "0 1 2 3 / 0 2 1 3"), near(0.8));
  CHECK_THAT(alike(Pearson{}, "1000000 1000001 1000002 1000003 / 1000000 1000002 1000001 1000003"),
             near(0.8));
  // A small rating that is not shared stops a shift from removing the offset.
  CHECK_THAT(alike(Pearson{}, "1000000 1000001 1000002 1000003 1 / 0 2 1 3 ."), near(0.8, 1e-3));
}

TEST_CASE("A zero is a rating, and so is one that centers to zero") {
  const Comparison zeros = of_users(Cosine{}, "0 0 / 3 4");
  CHECK(zeros.overlap == 2);
  CHECK(zeros.similarity == 0);
  CHECK(alike(Jaccard{}, "0 4 / 3 4") == 1);
  CHECK(of_users(CenteredCosine{}, "2 3 4 / 1 5 3").overlap == 3);
  // The middle entry adds nothing to the product, and 4 to the second norm.
  CHECK_THAT(alike(CenteredCosine{Over::shared}, "2 3 4 / 1 5 3"), near(0.5));
}

TEST_CASE("A weighting is positive even for what everyone has") {
  const double common = std::numbers::ln2;
  const double rare = std::log(3);
  CHECK_THAT(alike(Cosine{.weighting = Weighting::tfidf}, "1 1 1 / 1 1 ."),
             near(std::sqrt(2 * common * common / (2 * common * common + rare * rare))));
  CHECK(alike(Cosine{.weighting = Weighting::bm25}, "1 1 1 / 1 1 .") > 0);
}

TEST_CASE("An asymmetric measure runs from its first argument to its second") {
  const std::string four_and_one = "1 1 1 1 / 1 . . .";
  CHECK_THAT(alike(Tversky{0.8, 0.2}, four_and_one, 0, 1), near(1 / 3.4));
  CHECK_THAT(alike(Tversky{0.8, 0.2}, four_and_one, 1, 0), near(0.625));
  CHECK_THAT(alike(AsymmetricCosine{1}, four_and_one, 0, 1), near(0.25));
  CHECK_THAT(alike(AsymmetricCosine{1}, four_and_one, 1, 0), near(1));
  CHECK_THAT(alike(Rp3Beta{1, 0.5}, four_and_one, 0, 1), near(0.5 / 4));
  CHECK_THAT(alike(Rp3Beta{1, 0.5}, four_and_one, 1, 0), near(0.5 / 2));
}

}  // namespace
}  // namespace nearkin::test
