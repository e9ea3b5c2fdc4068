// One prediction in four ways: user-user and item-item, by a simple and by a weighted average.

#include <iostream>
#include <nearkin/models/knn.hpp>
#include <nearkin/similarity/pearson.hpp>

#include "working.hpp"

namespace nk = nearkin;

int main() {
  // The table of Jannach and others, "Recommender Systems: An Introduction".
  const Eigen::MatrixXd table{
      {5, 3, 4, 4, 0}, {3, 1, 2, 3, 3}, {4, 3, 4, 3, 5}, {3, 3, 1, 5, 4}, {1, 5, 5, 2, 1}};
  const nk::Ratings ratings{table.sparseView()};
  std::cout << "Users down, items across, both from 0. What would user 0 give item 4?\n"
            << table << "\nEach answer uses the 2 nearest neighbors by Pearson's correlation.\n";

  const nk::KnnOptions two = nk::textbook({.k = 2});
  show_working("User-user, simple: the like-minded users' ratings of item 4, each over 2",
               nk::UserKnn<nk::Pearson, nk::SimpleAverage>{ratings, two}, 0, 4);
  show_working("User-user, weighted: each rating times its similarity, over the similarities' sum",
               nk::UserKnn<nk::Pearson, nk::WeightedAverage>{ratings, two}, 0, 4);
  show_working("Item-item, simple: user 0's own ratings of the items most like item 4, each over 2",
               nk::ItemKnn<nk::Pearson, nk::SimpleAverage>{ratings, two}, 0, 4);
  show_working("Item-item, weighted: the nearer item counts for more",
               nk::ItemKnn<nk::Pearson, nk::WeightedAverage>{ratings, two}, 0, 4);
}
