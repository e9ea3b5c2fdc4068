#include <filesystem>
#include <string>

#include "nearkin/evaluation/rating_accuracy.hpp"
#include "nearkin/nearkin.hpp"
#include "support/catch.hpp"
#include "support/data.hpp"

namespace nearkin::test {
namespace {

TrainAndTest movielens_fold(const std::filesystem::path& folder, int fold) {
  const std::string name = "ml-100k/u" + std::to_string(fold);
  return split_files(folder / (name + ".base"), folder / (name + ".test"));
}

template <class Model>
double rmse_on(const TrainAndTest& data, const Model& model) {
  return evaluate_ratings(model, Split{data.train, data.test}, {.spearman = false}).rmse;
}

TEST_CASE("The textbook models have the RMSE of Surprise 1.1.4 on MovieLens 100K", "[data]") {
  const auto folder = data_folder();
  if (!folder) return;
  const TrainAndTest data = movielens_fold(*folder, 1);
  const auto rmse = [&](Axis axis, const auto& measure, const KnnOptions& options) {
    return rmse_on(data,
                   Knn{data.train, axis, textbook(options), measure, WeightedAverage::textbook()});
  };
  const auto surprise = [](double figure) { return near(figure, 0.0005); };
  const KnnOptions basic{.k = 40};
  const KnnOptions with_means{.k = 40, .center = Center::mean};
  const KnnOptions with_baseline{
      .k = 40, .shrink = 100, .center = Center::baseline, .reg_user = 15, .reg_item = 10};

  CHECK_THAT(rmse_on(data, Baseline{data.train, {15, 10}}), surprise(0.959944));
  CHECK_THAT(rmse(Axis::users, Msd{}, basic), surprise(0.988862));
  CHECK_THAT(rmse(Axis::items, Msd{}, basic), surprise(0.997428));
  CHECK_THAT(rmse(Axis::users, Cosine{Over::shared}, basic), surprise(1.022922));
  // Surprise has 0.964783: for 32 rows of unknown items it gives the global mean, not the user's.
  CHECK_THAT(rmse(Axis::users, Pearson{}, with_means), surprise(0.962973));
  CHECK_THAT(rmse(Axis::items, Pearson{}, with_means), surprise(0.952496));
  CHECK_THAT(rmse(Axis::users, PearsonBaseline::textbook(), with_baseline), surprise(0.933473));
  CHECK_THAT(rmse(Axis::items, PearsonBaseline::textbook(), with_baseline), surprise(0.935885));
}

TEST_CASE("The default prediction reaches its RMSE on three data sets", "[data]") {
  const auto folder = data_folder();
  if (!folder) return;
  const auto rmse = [](const TrainAndTest& data) { return rmse_on(data, ItemKnn<>{data.train}); };
  double sum = 0;
  for (int fold = 1; fold <= 5; ++fold) sum += rmse(movielens_fold(*folder, fold));
  CHECK(sum / 5 <= 0.912);
  CHECK(rmse(split_fifth(*folder / "ml-1m/ratings.dat")) <= 0.850);
  CHECK(rmse(split_fifth(*folder / "movietweetings/ratings.dat")) <= 1.540);
}

TEST_CASE("Each headline measure beats the baseline on MovieLens 100K", "[data]") {
  const auto folder = data_folder();
  if (!folder) return;
  const TrainAndTest data = movielens_fold(*folder, 1);
  const double baseline = rmse_on(data, Baseline{data.train});
  const auto check = [&](const char* name, const auto& measure) {
    for (const Axis axis : {Axis::users, Axis::items}) {
      INFO(name << ", between " << noun(axis) << 's');
      CHECK(rmse_on(data, Knn{data.train, axis, {}, measure, WeightedAverage{}}) < baseline);
    }
  };
  check("Jaccard", Jaccard{});
  check("cosine", Cosine{});
  check("centered cosine", CenteredCosine{});
  check("Pearson", Pearson{});
  check("Euclidean", Euclidean{});
  check("Manhattan", Manhattan{});
  check("Minkowski", Minkowski{});
  check("Mahalanobis", Mahalanobis{});
}

}  // namespace
}  // namespace nearkin::test
