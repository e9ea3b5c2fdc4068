// Mahalanobis distance to a cluster: far means unusual for this cluster, whatever the units.

#include <iomanip>
#include <iostream>
#include <nearkin/similarity/dense_mahalanobis.hpp>

namespace nk = nearkin;

int main() {
  const Eigen::MatrixXd people{{155, 52}, {160, 60}, {165, 62}, {170, 72},
                               {175, 73}, {180, 82}, {185, 89}};
  const auto cluster = nk::DenseMahalanobis<>::of_samples(people);
  const Eigen::RowVectorXd center = cluster.center().transpose();
  const Eigen::MatrixXd gaps = people.rowwise() - center;
  std::cout << "Made-up heights (cm) and weights (kg):\n"
            << people << "\nTheir center:\n"
            << center << "\nTheir covariance S, in which the two rise together:\n"
            << gaps.transpose() * gaps / static_cast<double>(people.rows() - 1)
            << "\n\nFor a gap g from the center, Euclidean is sqrt(g'g) and Mahalanobis "
               "sqrt(g' S^-1 g).\n"
            << std::fixed << std::setprecision(2);

  const auto show = [&](const char* who, const Eigen::RowVector2d& person) {
    std::cout << who << ": g = " << person - center << ", Euclidean " << (person - center).norm()
              << ", Mahalanobis " << cluster.distance_to_center(person) << '\n';
  };
  show("Tall and heavy", {180, 82});
  show("Tall and light", {180, 58});
  std::cout << "Both are as far by ruler, but only the first lies along the cluster.\n";
}
