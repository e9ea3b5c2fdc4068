// eigen_only.cpp, plus a fit and a prediction.
#include <Eigen/SparseCore>
#include <nearkin/nearkin.hpp>
#include <vector>

int main() {
  const std::vector<Eigen::Triplet<float>> entries{{0, 0, 5}, {0, 1, 3}, {1, 0, 4}};
  Eigen::SparseMatrix<float> matrix(2, 2);
  matrix.setFromTriplets(entries.begin(), entries.end());
  const nearkin::UserKnn<nearkin::Pearson> model{nearkin::Ratings{matrix}};
  return model.predict(1, 1).value > 0 ? 0 : 1;
}
