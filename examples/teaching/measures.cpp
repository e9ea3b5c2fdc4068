// Every measure on one small table. They disagree, because each asks a different question.

#include <iomanip>
#include <iostream>
#include <nearkin/similarity/measures.hpp>
#include <sstream>

namespace nk = nearkin;

int main() {
  const Eigen::MatrixXd table{{5, 4.5, 5, 2, 1}, {4.5, 4, 0, 2, 2}, {2, 3, 1, 5, 5}};
  const nk::Vectors users{nk::Ratings{table.sparseView()}, nk::Axis::users};
  std::cout << "Alice, Bob and Carol rated five items (0: not rated). Carol's taste is opposite.\n"
            << table << "\n\nBob's similarity (distance) to\n"
            << std::left << std::setw(19) << "" << std::setw(16) << "Alice" << "Carol\n";

  const auto show = [&](const char* name, const auto& measure, const char* working) {
    std::cout << std::setw(18) << name;
    for (const int other : {0, 2}) {
      const nk::Comparison result = nk::compare(measure, users, 1, other);
      std::ostringstream cell;
      cell << std::fixed << std::setprecision(3) << std::setw(6) << result.similarity;
      if (result.distance) cell << " (" << *result.distance << ')';
      std::cout << std::setw(16) << cell.str();
    }
    std::cout << working << '\n';
  };

  std::cout << "\nSets see only who rated what:\n";
  show("Jaccard", nk::Jaccard{}, "shared items / all their items");
  show("Tversky", nk::Tversky{1, 0}, "here, shared items / Bob's items");
  show("RP3beta", nk::Rp3Beta{}, "rare shared items count more");

  std::cout << "\nRaw stars are all positive, so even opposite tastes look alike:\n";
  show("Cosine", nk::Cosine{}, "x.y / (|x| |y|), a missing rating as 0");
  show("Cosine, shared", nk::Cosine{nk::Over::shared}, "the same over shared items");
  show("Asymmetric cosine", nk::AsymmetricCosine{0.7}, "x.y / (|x|^1.4 |y|^0.6)");

  std::cout << "\nCentering makes a dislike negative:\n";
  show("Centered cosine", nk::CenteredCosine{}, "less each user's mean");
  show("Pearson", nk::Pearson{}, "less each user's mean over shared items");
  show("Adjusted cosine", nk::AdjustedCosine{}, "less each item's mean");
  show("Baseline cosine", nk::BaselineCosine::textbook(), "less mean + user bias + item bias");
  show("Pearson-baseline", nk::PearsonBaseline{}, "the same, with norms over shared items");
  show("Mahalanobis", nk::Mahalanobis{}, "residuals, weighed by their inverse covariance");

  std::cout << "\nA distance d over shared items becomes 1 / (1 + d):\n";
  show("Manhattan", nk::Manhattan::textbook(), "sum of |x - y|");
  show("Euclidean", nk::Euclidean::textbook(), "root of the sum of squares");
  show("Minkowski", nk::Minkowski::textbook(), "cube root of the sum of cubes");
  show("Chebyshev", nk::Chebyshev{}, "the largest |x - y|");
  show("Hamming", nk::Hamming::textbook(), "how many ratings differ");
  show("MSD", nk::Msd{}, "the mean of the squares");
}
