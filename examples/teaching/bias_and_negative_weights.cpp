// Why ratings are centered before they are averaged, and what an opposite taste can tell.

#include <iostream>
#include <nearkin/models/knn.hpp>
#include <nearkin/similarity/pearson.hpp>

#include "working.hpp"

namespace nk = nearkin;

namespace {

void predict(const char* heading, const Eigen::MatrixXd& table, const nk::KnnOptions& options) {
  const nk::UserKnn<nk::Pearson> model{nk::Ratings{table.sparseView()}, nk::textbook(options)};
  show_working(heading, model, 1, 2);
}

}  // namespace

int main() {
  const Eigen::MatrixXd harsh{{5, 3, 5, 3}, {3, 1, 0, 1}};
  std::cout << "User 1 agrees with user 0, but gives two stars fewer. What of item 2?\n"
            << harsh << '\n';
  predict("Raw ratings: 5 stars, from someone who never gives more than 3", harsh, {});
  predict("Centered: user 1's mean, plus how far item 2 is above user 0's mean", harsh,
          {.center = nk::Center::mean});

  const Eigen::MatrixXd opposed{{5, 4.5, 5, 2, 1}, {4.5, 4, 0, 2, 2}, {2, 3, 1, 5, 5}};
  std::cout << "\nUser 1 agrees with user 0, and disagrees with user 2. What of item 2?\n"
            << std::defaultfloat << opposed << '\n';
  predict("Centered, with positive weights only", opposed, {.center = nk::Center::mean});
  predict("Centered, with negative weights: user 2's dislike counts in favor", opposed,
          {.negative = true, .center = nk::Center::mean});
  predict("Raw, with negative weights: any rating by user 2 counts against, which is wrong",
          opposed, {.negative = true});

  const double agrees = nk::Pearson{}(opposed.row(1).sparseView(), opposed.row(0).sparseView());
  const double opposes = nk::Pearson{}(opposed.row(1).sparseView(), opposed.row(2).sparseView());
  std::cout << "\nThe divisor adds the weights' sizes. With their signs it would be "
            << agrees + opposes << ", and the answer "
            << (agrees * opposed(0, 2) + opposes * opposed(2, 2)) / (agrees + opposes) << ".\n";
}
