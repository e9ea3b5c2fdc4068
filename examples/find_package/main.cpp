// A host program, built against an installed nearkin by the CMakeLists.txt beside it.
#include <Eigen/SparseCore>
#include <iostream>
#include <nearkin/data/ratings.hpp>

int main() {
  Eigen::SparseMatrix<float> matrix(2, 2);
  matrix.insert(0, 0) = 5;
  matrix.insert(1, 1) = 3;
  const nearkin::Ratings ratings{matrix};
  std::cout << "The mean rating is " << ratings.mean() << '\n';
  return ratings.mean() == 4 ? 0 : 1;
}
