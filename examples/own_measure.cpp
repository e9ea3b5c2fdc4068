// A measure of your own. It runs on the same threads and vector kernels as the built-in ones.

#include <cmath>
#include <iostream>
#include <nearkin/models/knn.hpp>

namespace nk = nearkin;

/// Dunning's log-likelihood ratio G²: the evidence that two items go together more than by chance.
struct LogLikelihood {
  using Sums = nk::Overlap;
  static constexpr bool symmetric = true;
  double total = 0;

  [[nodiscard]] LogLikelihood fit(const nk::Vectors& vectors) const {
    return {static_cast<double>(vectors.dimension())};
  }
  [[nodiscard]] float finish(Sums shared, nk::Profile source, nk::Profile target) const {
    const double both = shared.count;
    const double a = source.count;
    const double b = target.count;
    if (both * total <= a * b) return 0;
    const auto h = [](double count) { return count > 0 ? count * std::log(count) : 0; };
    const double cells = h(both) + (h(a - both) + h(b - both)) + h(total - a - b + both);
    const double margins = (h(a) + h(total - a)) + (h(b) + h(total - b));
    return static_cast<float>(2 * (cells - margins + h(total)));
  }
};

int main() {
  // Made-up baskets. Nearly everyone buys item 2, so sharing buyers with it means little.
  const Eigen::MatrixXf baskets{{1, 1, 1, 0}, {1, 1, 1, 0}, {1, 0, 1, 0}, {0, 0, 1, 1},
                                {0, 0, 1, 1}, {0, 0, 1, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
  const nk::Ratings purchases{baskets.sparseView(), nk::Feedback::events};

  const nk::ItemKnn<LogLikelihood, nk::SimilaritySum> model{purchases};
  for (const auto& match : model.similar(0)) {
    std::cout << "Items 0 and " << match.neighbor << ": " << match.overlap
              << " shared buyers, G² = " << match.similarity << '\n';
  }
}
