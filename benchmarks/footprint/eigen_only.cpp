// The yardstick for compile time: a host that uses only Eigen's sparse module.
#include <Eigen/SparseCore>
#include <vector>

int main() {
  const std::vector<Eigen::Triplet<float>> entries{{0, 0, 5}, {0, 1, 3}, {1, 0, 4}};
  Eigen::SparseMatrix<float> matrix(2, 2);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix.sum() > 0 ? 0 : 1;
}
