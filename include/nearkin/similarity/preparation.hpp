#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "nearkin/data/vectors.hpp"

namespace nearkin {

/// How a cosine weighs entries, for data without ratings. Below, N is the number of vectors and
/// n the number that have the entry.
enum class Weighting : std::uint8_t {
  none,
  /// value × ln(1 + N/n).
  tfidf,
  /// value·(k1 + 1) / (value + k1·(1 − b + b·length/mean length)) × ln(1 + (N − n + ½)/(n + ½)),
  /// with k1 = 1.2 and b = 0.75. A vector's length is the sum of its values.
  bm25,
};

namespace detail {

/// Whether each value is a whole number of halves, as stars are. Floats add those up exactly.
[[nodiscard]] inline bool are_halves(std::span<const float> values) {
  bool all_are = true;
  for (const float value : values) {
    const auto halves = static_cast<std::int32_t>(2 * value);
    all_are &= std::abs(static_cast<float>(halves) - 2 * value) <= 0;
  }
  return all_are;
}

/// The most units that a float counts exactly.
inline constexpr double exact_range = 0x1p24;

/// What a measure takes from each value.
enum class Offset : std::uint8_t { none, own_mean, column_mean, baseline };

/// Turns a vector's stored values into those that a cosine or a distance compares.
class Preparation {
 public:
  Preparation(const Vectors& vectors, Offset offset, Weighting weighting = Weighting::none)
      : axis_{vectors.axis()}, offset_{offset}, weighting_{weighting} {
    if (offset == Offset::baseline) biases_ = vectors.biases();
    if (offset == Offset::column_mean) {
      for (Index column = 0; column < vectors.dimension(); ++column) {
        by_column_.push_back(vectors.columns()[column].mean());
      }
    }
    if (weighting != Weighting::none) fit_rarity(vectors);
  }

  [[nodiscard]] bool changes_values() const {
    return offset_ != Offset::none || weighting_ != Weighting::none;
  }

  void prepare(const VectorView& raw, std::span<float> values) const {
    const auto rewrite = [&](auto formula) {
      for (std::size_t entry = 0; entry < raw.size(); ++entry) {
        values[entry] = static_cast<float>(formula(raw.values[entry], raw.indices[entry]));
      }
    };
    if (offset_ == Offset::baseline) {
      const double level = biases_->mean + biases_->of(axis_, raw);
      const float* const across = biases_->of(other(axis_)).data();
      rewrite([&](double value, Index column) { return value - level - across[column]; });
    } else if (offset_ == Offset::column_mean) {
      rewrite([&](double value, Index column) { return value - by_column_[column]; });
    } else if (weighting_ == Weighting::tfidf) {
      rewrite([&](double value, Index column) { return value * by_column_[column]; });
    } else if (weighting_ == Weighting::bm25) {
      const double length = raw.mean() * static_cast<double>(raw.size());
      const double half_way = k1 * (1 - b + b * length / mean_length_);
      rewrite([&](double value, Index column) {
        return value > 0 ? value * (k1 + 1) / (value + half_way) * by_column_[column] : 0;
      });
    } else {
      const double mean = offset_ == Offset::own_mean ? raw.mean() : 0;
      rewrite([&](double value, Index /*column*/) { return value - mean; });
    }
  }

  /// The mean square of all the prepared values.
  [[nodiscard]] double mean_square(const Vectors& vectors) const {
    std::vector<float> values;
    double sum = 0;
    for (Index row = 0; row < vectors.size(); ++row) {
      values.resize(vectors[row].size());
      prepare(vectors[row], values);
      sum += sum_of_squares(values);
    }
    return sum > 0 ? sum / static_cast<double>(vectors.rows().entries()) : 0;
  }

  [[nodiscard]] static double sum_of_squares(std::span<const float> values) {
    double even = 0;  // Two chains of additions run side by side.
    double odd = 0;
    std::size_t entry = 0;
    for (; entry + 1 < values.size(); entry += 2) {
      even += double{values[entry]} * values[entry];
      odd += double{values[entry + 1]} * values[entry + 1];
    }
    return even + odd + (entry < values.size() ? double{values[entry]} * values[entry] : 0);
  }

 private:
  static constexpr double k1 = 1.2;
  static constexpr double b = 0.75;

  void fit_rarity(const Vectors& vectors) {
    require(offset_ == Offset::none, "weighting", "set", "none on a centered cosine");
    const Ratings& ratings = vectors.ratings();
    require(weighting_ != Weighting::bm25 || ratings.range().low >= 0, "the lowest value",
            ratings.range().low, "none below 0, for BM25");
    double count = 0;
    for (Index row = 0; row < vectors.size(); ++row) count += vectors[row].empty() ? 0 : 1;
    if (ratings.mean() > 0) {
      mean_length_ = ratings.mean() * static_cast<double>(ratings.size()) / count;
    }
    for (Index column = 0; column < vectors.dimension(); ++column) {
      const auto holders = static_cast<double>(vectors.columns().degree(column));
      by_column_.push_back(std::log1p(weighting_ == Weighting::tfidf
                                          ? count / std::max(holders, 1.0)
                                          : (count - holders + 0.5) / (holders + 0.5)));
    }
  }

  Axis axis_;
  Offset offset_;
  Weighting weighting_;
  std::shared_ptr<const Biases> biases_;
  std::vector<double> by_column_;  // Means, or weights.
  double mean_length_ = 1;
};

}  // namespace detail
}  // namespace nearkin
