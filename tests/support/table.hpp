#pragma once

#include <Eigen/SparseCore>
#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "nearkin/data/ratings.hpp"

namespace nearkin::test {

/// Reads "4 . 5 / . 0 1": a dot is a missing rating, a slash ends a row, and a 0 is stored.
inline Eigen::SparseMatrix<double> sparse_table(const std::string& text) {
  std::vector<Eigen::Triplet<double>> cells;
  int row = 0;
  int column = 0;
  int width = 0;
  std::istringstream words{text};
  for (std::string word; words >> word;) {
    if (word == "/") {
      ++row;
      column = 0;
      continue;
    }
    if (word != ".") cells.emplace_back(row, column, std::stod(word));
    width = std::max(width, ++column);
  }
  Eigen::SparseMatrix<double> matrix(row + 1, width);
  matrix.setFromTriplets(cells.begin(), cells.end());
  return matrix;
}

inline Ratings table(const std::string& text, Feedback feedback = Feedback::ratings) {
  return Ratings{sparse_table(text), feedback};
}

/// The same ratings, and then one user and one item that have none.
inline Ratings with_empty_ends(const Ratings& ratings) {
  SparseRows rows = ratings.by_user();
  rows.offsets.push_back(rows.entries());
  ++rows.columns;
  return {std::move(rows), Axis::users, ratings.feedback()};
}

/// Tables from textbooks, with users down.
namespace books {

/// Leskovec, Rajaraman and Ullman, "Mining of Massive Datasets".
inline constexpr const char* readers = "4 . . 5 1 . . / 5 5 4 . . . . / . . . 2 4 5 .";
/// Su and Khoshgoftaar, "A Survey of Collaborative Filtering Techniques".
inline constexpr const char* survey = "4 . 5 5 / 4 2 1 . / 3 . 2 4 / 4 4 . . / 2 1 3 5";
inline constexpr const char* alice_bob_carol = "5 4.5 5 2 1 / 4.5 4 . 2 2 / 2 3 1 5 5";
/// Aggarwal, "Recommender Systems: The Textbook".
inline constexpr const char* aggarwal =
    "7 6 7 4 5 4 / 6 7 . 4 3 4 / . 3 3 1 1 . / 1 2 2 3 3 4 / 1 . 1 2 3 3";
/// Jannach and others, "Recommender Systems: An Introduction".
inline constexpr const char* jannach = "5 3 4 4 . / 3 1 2 3 3 / 4 3 4 3 5 / 3 3 1 5 4 / 1 5 5 2 1";

}  // namespace books
}  // namespace nearkin::test
