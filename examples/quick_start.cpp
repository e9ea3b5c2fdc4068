// From an Eigen matrix to a predicted rating, a list and similar items.

#include <iostream>
#include <nearkin/nearkin.hpp>

namespace nk = nearkin;

int main() {
  // Users down, items across. Any sparse Eigen matrix will do; sparseView() leaves out the zeros.
  const Eigen::MatrixXf stars{
      {5, 4, 0, 1, 0}, {4, 5, 5, 2, 1}, {5, 0, 4, 1, 2}, {1, 2, 1, 5, 4}, {2, 1, 0, 4, 5}};
  const nk::Ratings ratings{stars.sparseView()};

  const nk::ItemKnn<> predictor{ratings};
  std::cout << "User 0 would give item 2 " << predictor.predict(0, 2).value << " stars\n";

  const nk::ItemKnn<nk::Cosine, nk::SimilaritySum> ranker{ratings};
  for (const auto& pick : ranker.recommend(0, {.n = 2})) {
    std::cout << "For user 0: item " << pick.item << ", score " << pick.score << '\n';
  }
  for (const auto& match : ranker.similar(0, {.n = 2})) {
    std::cout << "Like item 0: item " << match.neighbor << ", cosine " << match.similarity << '\n';
  }
}
