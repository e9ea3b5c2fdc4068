// User-user and item-item, by cosine and by Pearson, against SVD, over five folds.
//   movielens_study ml-100k/u.data
// With no file it runs on made-up ratings, which say nothing about real ones.

#include <cmath>
#include <iomanip>
#include <iostream>
#include <nearkin/evaluation/cross_validation.hpp>
#include <nearkin/io/read_ratings.hpp>
#include <nearkin/models/knn.hpp>
#include <nearkin/models/matrix_factorization.hpp>
#include <nearkin/similarity/pearson.hpp>

namespace nk = nearkin;

namespace {

/// Tastes and films lie on a circle, and people like the films near them.
nk::Ratings made_up_ratings() {
  const auto stars = [](Eigen::Index user, Eigen::Index film) {
    const bool seen = (user * user + 7 * film + user * film * film) % 11 < 5;
    return seen ? std::round(3 + 2 * std::cos(static_cast<double>(user - film))) : 0;
  };
  const Eigen::MatrixXd table = Eigen::MatrixXd::NullaryExpr(90, 50, stars);
  return nk::Ratings{table.sparseView()};
}

template <class Model, class Options>
void study(const char* name, const nk::Folds& folds, const Options& options) {
  const auto result = nk::cross_validate_ratings(
      folds, [&](const nk::Ratings& train) { return Model{train, options}; });
  const nk::Summary rmse = result.over_folds(&nk::RatingScores::rmse);
  const auto spearman = result.over_folds(&nk::RatingScores::spearman);
  std::cout << "  " << std::left << std::setw(20) << name << rmse.mean << " +- "
            << rmse.deviation.value_or(0) << "  " << result.over_folds(&nk::RatingScores::mae).mean
            << "  ";
  if (spearman) std::cout << spearman->mean;
  std::cout << '\n';
}

void study_neighbors(const nk::Folds& folds, const nk::KnnOptions& options) {
  study<nk::UserKnn<nk::Cosine>>("user-user, cosine", folds, options);
  study<nk::UserKnn<nk::Pearson>>("user-user, Pearson", folds, options);
  study<nk::ItemKnn<nk::Cosine>>("item-item, cosine", folds, options);
  study<nk::ItemKnn<nk::Pearson>>("item-item, Pearson", folds, options);
}

}  // namespace

int main(int argc, char** argv) try {
  const nk::Ratings ratings = argc > 1 ? nk::read_ratings(argv[1]).ratings() : made_up_ratings();
  const nk::Folds folds{ratings, {.count = 5}};
  std::cout << ratings.size() << (argc > 1 ? "" : " made-up") << " ratings. Each fifth is predicted"
            << " from the rest.\nLower errors are better, and a higher rank correlation.\n\n"
            << std::fixed << std::setprecision(3) << std::setw(22) << ""
            << "RMSE            MAE    Spearman\n";

  std::cout << "The textbook's weighted average of 40 raw ratings\n";
  study_neighbors(folds, nk::textbook({.k = 40}));
  std::cout << "The defaults: baseline centering, shrinkage and damping\n";
  study_neighbors(folds, {});
  std::cout << "Matrix factorization\n";
  study<nk::MatrixFactorization>("SVD, by SGD", folds, nk::FactorizationOptions{});
} catch (const nk::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
