// A host program, built against an installed nearkin by the CMakeLists.txt beside it.
#include <Eigen/SparseCore>
#include <iostream>
#include <nearkin/models/knn.hpp>
#include <nearkin/similarity/jaccard.hpp>

int main() {
  const Eigen::MatrixXf baskets{{1, 0, 0}, {1, 0, 1}, {0, 1, 0}};
  const nearkin::Ratings purchases{baskets.sparseView(), nearkin::Feedback::events};
  const nearkin::ItemKnn<nearkin::Jaccard, nearkin::SimilaritySum> model{purchases};

  const auto picks = model.recommend(0);
  for (const auto& pick : picks) std::cout << "For user 0: item " << pick.item << '\n';
  return picks.size() == 1 && picks.front().item == 2 ? 0 : 1;
}
