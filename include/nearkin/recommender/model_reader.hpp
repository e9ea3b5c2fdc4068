#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "nearkin/recommender/model_checks.hpp"
#include "nearkin/recommender/model_writer.hpp"

namespace nearkin::detail {

/// A model file's contents, with its ids still as text.
struct SavedModel {
  Models models;
  DataSummary summary;
  std::vector<std::string> users;
  std::vector<std::string> items;
};

/// Reads what `ModelWriter` wrote, and trusts none of it. Every failure is a `DataError`.
class ModelReader {
 public:
  ModelReader(ArchiveReader& in, const Execution& execution) : in_{&in}, execution_{&execution} {}

  [[nodiscard]] SavedModel read() {
    std::string recipe_text;
    std::string choice;
    DataSummary summary;
    std::vector<std::string> users;
    std::vector<std::string> items;
    get(recipe_text, choice, summary.users, summary.items, summary.ratings, summary.mean,
        summary.repeats, summary.skipped, users, items);
    if (!is_valid_rating(summary.mean)) in_->refuse("the mean is out of range");
    const Ratings ratings = read_ratings(users.size(), items.size());
    const Recipes recipes =
        checked([&] { return resolve_all(parse_recipes(recipe_text), ratings.feedback()); });
    PerJob<AnyModel> models;
    for (const Job job : every_job) {
      if (const auto& recipe = recipes[job]) models[job] = read_model(ratings, *recipe, job);
    }
    if (engines_.empty()) in_->refuse("it holds no model");
    in_->finish();
    return {{ratings, std::move(models), std::move(choice)},
            summary,
            std::move(users),
            std::move(items)};
  }

 private:
  template <class... Values>
  void get(Values&... values) {
    ((values = in_->read<Values>()), ...);
  }

  /// Returns `make()`, whose refusals are the file's fault.
  template <class Make>
  auto checked(Make make) -> decltype(make()) {
    try {
      return make();
    } catch (const InvalidArgument& error) {
      in_->refuse(error.what());
    } catch (const DataError& error) {
      in_->refuse(error.what());
    }
  }

  /// The part that the next number names; `read_part()` reads it, if the number is a new one.
  template <class Part, class Read>
  std::shared_ptr<const Part> shared(std::vector<std::shared_ptr<const Part>>& known,
                                     Read read_part) {
    const std::size_t number = in_->read<std::uint8_t>();
    if (number > known.size()) in_->refuse("it refers to a part that it does not hold");
    if (number == known.size()) known.push_back(std::make_shared<const Part>(read_part()));
    return known[number];
  }

  Ratings read_ratings(std::size_t users, std::size_t items) {
    const Feedback feedback = in_->read_enum(Feedback::events);
    SparseRows rows{.columns = static_cast<Index>(items)};
    get(rows.offsets, rows.indices, rows.values);
    if (std::max(users, items) > max_dimension || rows.offsets.size() != users + 1) {
      in_->refuse("there must be one history for each user");
    }
    return checked([&] { return Ratings{std::move(rows), Axis::users, feedback}; });
  }

  AnyModel read_model(const Ratings& ratings, const Recipe& recipe, Job job) {
    const std::size_t known = engines_.size();
    const auto engine = shared(engines_, [&] { return read_engine(ratings, recipe, job); });
    AnyModel model{engine, recipe, job};
    const auto is_source = [&](const AnyModel& other) {
      return other.engine() == engine && other.serves(recipe, job);
    };
    if (engines_.size() == known && std::none_of(models_.begin(), models_.end(), is_source)) {
      in_->refuse("two jobs share a model, but not its recipe");
    }
    return models_.emplace_back(std::move(model));
  }

  Engine read_engine(const Ratings& ratings, const Recipe& recipe, Job job) {
    Catalog catalog{.ratings = ratings, .scale = {}};
    get(catalog.scale, catalog.indifferent, catalog.mean, catalog.popularity,
        catalog.by_popularity);
    checked([&] { check_catalog(catalog); });
    if (is_knn(recipe)) return read_knn(std::move(catalog), as_fitted(recipe, job));
    if (factorizes(recipe)) return read_factorization(std::move(catalog), recipe);
    if (recipe.model == ModelKind::popular) return Popular{std::move(catalog)};
    if (recipe.model == ModelKind::ease) {
      Ease::State state{std::move(catalog), ease_settings(recipe),
                        read_graph(Axis::items, Cut::source)};
      return checked([&] { return Ease{std::move(state)}; });
    }
    Biases biases = read_biases();
    checked([&] { check_biases(biases, ratings); });
    return Baseline{Baseline::State{std::move(catalog), std::move(biases)}};
  }

  Biases read_biases() {
    Biases biases;
    get(biases.mean, biases.reg_user, biases.reg_item, biases.users, biases.items);
    return biases;
  }

  std::shared_ptr<const NeighborGraph> read_graph(Axis axis, Cut cut) {
    return shared(graphs_, [&] {
      NeighborGraph graph{axis, cut};
      get(graph.sizes, graph.entries);
      if (graph.neighbors() != graph.entries.size()) in_->refuse("a graph's sizes do not add up");
      graph.starts.resize(graph.sizes.size());
      std::exclusive_scan(graph.sizes.begin(), graph.sizes.end(), graph.starts.begin(),
                          std::size_t{0});
      return graph;
    });
  }

  Knn read_knn(Catalog catalog, const Recipe& recipe) {
    const KnnSettings settings = checked([&] {
      return KnnSettings::of(knn_options(recipe), axis_of(recipe), recipe.average.has_value(), 0);
    });
    Centering centering{.center = settings.center, .axis = settings.axis, .biases = read_biases()};
    get(centering.overall_spread, centering.means, centering.spreads);
    KnnState state{std::move(catalog), settings, std::move(centering),
                   read_graph(settings.axis, settings.rules.cut)};
    return checked([&] {
      return with_policy(recipe, [&](const auto& policy) {
        return Knn{std::move(state), measure_of(recipe), policy, *execution_};
      });
    });
  }

  MatrixFactorization read_factorization(Catalog catalog, const Recipe& recipe) {
    Factors factors{.settings = FactorizationSettings::of(factorization_options(recipe)),
                    .biases = read_biases()};
    get(factors.deviation, factors.users, factors.items);
    return checked([&] {
      check_biases(factors.biases, catalog.ratings);
      return MatrixFactorization{
          MatrixFactorization::State{std::move(catalog), std::move(factors)}};
    });
  }

  ArchiveReader* in_;
  const Execution* execution_;
  std::vector<AnyModel> models_;
  std::vector<std::shared_ptr<const Engine>> engines_;
  std::vector<std::shared_ptr<const NeighborGraph>> graphs_;
};

}  // namespace nearkin::detail
