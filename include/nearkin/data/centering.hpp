#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "nearkin/data/vectors.hpp"

namespace nearkin {

/// What is taken from neighbors' ratings before they are averaged, and added back afterward.
enum class Center : std::uint8_t {
  none,
  mean,      ///< Each user's own mean, user-user; each item's, item-item.
  zscore,    ///< That mean, and then a division by its standard deviation.
  baseline,  ///< μ + b_u + b_i.
};

/// A rating is `level + across + spread × its centered value`. The level and the spread belong to
/// the row that is compared, and `across` is the baseline's bias on the other axis.
struct Centering {
  struct Row {
    double level = 0;
    double spread = 1;
  };

  Center center = Center::none;
  Axis axis = Axis::items;
  /// Stands in for the spread of a row whose ratings are all equal.
  double overall_spread = 1;
  /// For `Center::baseline` only.
  Biases biases{};
  /// For `mean` and `zscore`: one for each row.
  std::vector<double> means{};
  /// For `zscore`: one for each row.
  std::vector<double> spreads{};

  [[nodiscard]] static Centering of(const Vectors& vectors, Center center) {
    Centering result{center, vectors.axis()};
    if (center == Center::baseline) result.biases = *vectors.biases();
    if (center == Center::zscore) {
      result.overall_spread = deviation(vectors.rows().values, vectors.ratings().mean(), 1);
    }
    for (Index row = 0; result.uses_means() && row < vectors.size(); ++row) {
      const Row found = result.of_values(vectors[row]);
      result.means.push_back(found.level);
      if (center == Center::zscore) result.spreads.push_back(found.spread);
    }
    return result;
  }

  [[nodiscard]] bool uses_means() const {
    return center == Center::mean || center == Center::zscore;
  }

  /// A stored row.
  [[nodiscard]] Row at(Index row) const {
    if (center == Center::baseline) return {biases.mean + biases.of(axis)[row]};
    if (center == Center::none) return {};
    return {means[row], center == Center::zscore ? spreads[row] : 1};
  }

  /// A stored row, or a vector from elsewhere.
  [[nodiscard]] Row of(const VectorView& vector) const {
    if (vector.row != unknown) return at(vector.row);
    if (center == Center::baseline) return {biases.mean + biases.of(axis, vector)};
    return uses_means() ? of_values(vector) : Row{};
  }

  /// For a vector of the other axis.
  [[nodiscard]] double across(const VectorView& vector) const {
    return center == Center::baseline ? biases.of(other(axis), vector) : 0;
  }

 private:
  [[nodiscard]] static double deviation(std::span<const float> values, double mean,
                                        double if_none) {
    double squares = 0;
    for (const float value : values) squares += (value - mean) * (value - mean);
    return squares > 0 ? std::sqrt(squares / static_cast<double>(values.size())) : if_none;
  }

  [[nodiscard]] Row of_values(const VectorView& vector) const {
    const double mean = vector.mean();
    return {mean, center == Center::zscore ? deviation(vector.values, mean, overall_spread) : 1};
  }
};

}  // namespace nearkin
