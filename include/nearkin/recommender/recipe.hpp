#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "nearkin/models/knn_options.hpp"
#include "nearkin/similarity/distance_weight.hpp"

namespace nearkin {

/// What a model is fitted for.
enum class Job : std::uint8_t { predict, recommend, similar };

inline constexpr std::array every_job{Job::predict, Job::recommend, Job::similar};

enum class ModelKind : std::uint8_t { item_knn, user_knn, ease, baseline, popular, sgd, als };

enum class Similarity : std::uint8_t {
  jaccard,
  cosine,
  centered_cosine,
  pearson,
  euclidean,
  manhattan,
  minkowski,
  mahalanobis,
  adjusted_cosine,
  baseline_cosine,
  pearson_baseline,
  chebyshev,
  hamming,
  msd,
  tversky,
  asymmetric_cosine,
  rp3beta,
};

enum class Average : std::uint8_t { simple, weighted };

/// A model and its settings, chosen at run time. It names only what differs: whatever is unset
/// takes the default that suits the job and the rest. `recipe_fields` says what each field means.
struct Recipe {
  std::optional<bool> textbook{};
  std::optional<ModelKind> model{};

  // The measure.
  std::optional<Similarity> similarity{};
  std::optional<double> p{};
  std::optional<Over> over{};
  std::optional<DistanceWeight> distance_weight{};
  std::optional<Weighting> weighting{};
  std::optional<double> alpha{};
  std::optional<double> beta{};
  std::optional<std::int64_t> rank{};
  std::optional<double> ridge{};

  // The neighbors.
  std::optional<std::int64_t> k{};
  std::optional<std::int64_t> keep{};
  std::optional<std::int64_t> min_overlap{};
  std::optional<double> min_similarity{};
  std::optional<double> shrink{};
  std::optional<bool> negative{};
  std::optional<Cut> cut{};

  // How they vote.
  std::optional<RankBy> rank_by{};
  std::optional<Average> average{};
  std::optional<double> damping{};
  std::optional<double> power{};
  std::optional<double> gain{};
  std::optional<Center> center{};
  std::optional<std::int64_t> min_neighbors{};

  // Learned weights and factors.
  std::optional<double> lambda{};
  std::optional<double> discount{};
  std::optional<double> blend{};
  std::optional<std::int64_t> factors{};
  std::optional<std::int64_t> epochs{};
  std::optional<double> reg{};
  std::optional<double> learning_rate{};

  std::optional<double> reg_user{};
  std::optional<double> reg_item{};
  std::optional<Scale> scale{};
  std::optional<std::uint64_t> seed{};

  bool operator==(const Recipe&) const = default;
};

/// A value for each job that has one.
template <class T>
class PerJob {
 public:
  PerJob() = default;
  /// The same for every job.
  explicit PerJob(const T& value) : values_{value, value, value} {}

  [[nodiscard]] const std::optional<T>& operator[](Job job) const {
    return values_[static_cast<std::size_t>(job)];
  }
  [[nodiscard]] std::optional<T>& operator[](Job job) {
    return values_[static_cast<std::size_t>(job)];
  }

  bool operator==(const PerJob&) const = default;

 private:
  std::array<std::optional<T>, every_job.size()> values_{};
};

using Recipes = PerJob<Recipe>;

}  // namespace nearkin
