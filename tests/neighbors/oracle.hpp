#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "nearkin/data/biases.hpp"
#include "nearkin/similarity/distance_weight.hpp"

// The measures as their definitions read, in doubles, with no regard for speed.
namespace nearkin::test::oracle {

using Row = std::map<Index, double>;
using Table = std::vector<Row>;
/// The values of two rows, side by side.
using Pairs = std::vector<std::pair<double, double>>;
using Formula = std::function<double(const Row&, const Row&)>;

/// `change(row, column, value)` gives each value.
template <class Change>
Table table(const SparseRows& rows, Change change) {
  Table result(rows.rows());
  for (Index row = 0; row < rows.rows(); ++row) {
    for (std::size_t at = 0; at < rows.degree(row); ++at) {
      const Index column = rows[row].indices[at];
      result[row][column] = change(row, column, double{rows[row].values[at]});
    }
  }
  return result;
}

inline Pairs aligned(const Row& a, const Row& b, Over over = Over::shared) {
  Pairs pairs;
  for (const auto& [column, x] : a) {
    if (const auto found = b.find(column); found != b.end()) {
      pairs.emplace_back(x, found->second);
    } else if (over == Over::whole) {
      pairs.emplace_back(x, 0);
    }
  }
  for (const auto& [column, y] : b) {
    if (over == Over::whole && !a.contains(column)) pairs.emplace_back(0, y);
  }
  return pairs;
}

template <class Term>
double sum(const Pairs& pairs, Term term) {
  double total = 0;
  for (const auto& [x, y] : pairs) total += term(x, y);
  return total;
}

inline double count(const auto& entries) { return static_cast<double>(entries.size()); }

inline double cosine(const Pairs& pairs, double added = 0, double alpha = 0.5) {
  const double xx = sum(pairs, [](double x, double) { return x * x; }) + added;
  const double yy = sum(pairs, [](double, double y) { return y * y; }) + added;
  if (xx < 1e-20 || yy < 1e-20) return 0;
  return sum(pairs, std::multiplies{}) / std::pow(xx, alpha) / std::pow(yy, 1 - alpha);
}

inline Formula cosine(Over over, double added = 0) {
  return [=](const Row& a, const Row& b) { return cosine(aligned(a, b, over), added); };
}

inline double pearson(const Row& a, const Row& b) {
  Pairs pairs = aligned(a, b);
  const double mean_x = sum(pairs, [](double x, double) { return x; }) / count(pairs);
  const double mean_y = sum(pairs, [](double, double y) { return y; }) / count(pairs);
  for (auto& [x, y] : pairs) {
    x -= mean_x;
    y -= mean_y;
  }
  return cosine(pairs);
}

inline Formula tversky(double alpha, double beta) {
  return [=](const Row& a, const Row& b) {
    const double n = count(aligned(a, b));
    return n / (n + alpha * (count(a) - n) + beta * (count(b) - n));
  };
}

inline Formula minkowski(double p, Over over, DistanceWeight weight) {
  return [=](const Row& a, const Row& b) {
    const auto power = [=](double x) { return std::pow(std::abs(x), p); };
    const Pairs pairs = aligned(a, b, over);
    const double gaps = sum(pairs, [&](double x, double y) { return power(x - y); });
    if (weight != DistanceWeight::chance) {
      return 1 / (1 + std::pow(gaps / (weight == DistanceWeight::plain ? 1 : count(pairs)), 1 / p));
    }
    const double n = count(aligned(a, b));
    const double mass = sum(pairs, [&](double x, double y) { return power(x) + power(y); });
    return n / (n + 400) * std::max(0.0, 1 - gaps / (std::pow(2, p / 2 - 1) * mass));
  };
}

inline double chebyshev(const Row& a, const Row& b) {
  double gap = 0;
  for (const auto& [x, y] : aligned(a, b)) gap = std::max(gap, std::abs(x - y));
  return 1 / (1 + gap);
}

inline Formula hamming(Over over) {
  return [=](const Row& a, const Row& b) {
    const Pairs pairs = aligned(a, b, over);
    return 1 / (1 + sum(pairs, [](double x, double y) { return x < y || y < x ? 1 : 0; }) /
                        count(pairs));
  };
}

inline double msd(const Row& a, const Row& b) {
  const Pairs pairs = aligned(a, b);
  return 1 / (1 + sum(pairs, [](double x, double y) { return (x - y) * (x - y); }) / count(pairs));
}

}  // namespace nearkin::test::oracle
