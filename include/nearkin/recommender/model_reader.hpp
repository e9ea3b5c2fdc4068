#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "nearkin/recommender/model_writer.hpp"
#include "nearkin/recommender/stored_model.hpp"

namespace nearkin::detail {

/// A model file's contents, with its ids still as text.
struct SavedModel {
  Models models;
  DataSummary summary;
  std::vector<std::string> users;
  std::vector<std::string> items;
};

/// Reads what `ModelWriter` wrote, and trusts none of it: what is wrong is a `DataError`.
class ModelReader {
 public:
  ModelReader(ArchiveReader& in, const Execution& execution) : in_{&in}, execution_{&execution} {}

  [[nodiscard]] SavedModel read(const SearchLimits& limits) {
    std::string recipe_text;
    std::string choice;
    DataSummary summary;
    std::vector<std::string> users;
    std::vector<std::string> items;
    get(recipe_text, choice, summary.users, summary.items, summary.ratings, summary.mean,
        summary.repeats, summary.skipped, users, items);
    if (!is_valid_rating(summary.mean)) in_->refuse("the mean is out of range");
    const Feedback feedback = in_->read_enum(Feedback::events);
    const Recipes recipes =
        checked([&] { return resolve_all(parse_recipes(recipe_text), feedback); });
    SparseRows histories = read_histories(users.size(), items.size());

    // The histories are checked while the rest is read.
    std::optional<Ratings> ratings;
    side_by_side(2, [&](std::size_t task) {
      if (task == 0) {
        read_models(recipes);
      } else {
        ratings = checked([&] { return Ratings::deferred(std::move(histories), feedback); });
      }
    });
    return {{*ratings, restore_models(recipes, *ratings, limits), std::move(choice)},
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
  [[nodiscard]] auto checked(Make make) const -> decltype(make()) {
    try {
      return make();
    } catch (const InvalidArgument& error) {
      in_->refuse(error.what());
    } catch (const DataError& error) {
      in_->refuse(error.what());
    }
  }

  template <class Task>
  void side_by_side(std::size_t tasks, Task task) const {
    parallel_chunks(*execution_, "loading", tasks, 1,
                    [&](std::size_t first, std::size_t /*last*/) { task(first); });
  }

  /// The number of a part that may be shared. If it is `known`, the part is new and follows.
  std::size_t read_part_number(std::size_t known) {
    const std::size_t number = in_->read<std::uint8_t>();
    if (number > known) in_->refuse("it refers to a part that it does not hold");
    return number;
  }

  SparseRows read_histories(std::size_t users, std::size_t items) {
    SparseRows rows{.columns = static_cast<Index>(items)};
    get(rows.offsets, rows.indices, rows.values);
    if (std::max(users, items) > max_dimension || rows.offsets.size() != users + 1) {
      in_->refuse("there must be one history for each user");
    }
    return rows;
  }

  void read_models(const Recipes& recipes) {
    for (const Job job : every_job) {
      const auto& recipe = recipes[job];
      if (!recipe) continue;
      const std::size_t number = read_part_number(stored_.size());
      numbers_[job] = number;
      if (number == stored_.size()) {
        stored_.push_back(read_model(as_fitted(*recipe, job)));
      } else if (!is_same_model(stored_[number].recipe, *recipe, job)) {
        in_->refuse("two jobs share a model, but not its recipe");
      }
    }
    if (stored_.empty()) in_->refuse("it holds no model");
    in_->finish();
  }

  StoredModel read_model(const Recipe& recipe) {
    StoredModel model{recipe};
    Catalog& catalog = model.catalog;
    get(catalog.scale, catalog.indifferent, catalog.mean, catalog.popularity,
        catalog.by_popularity);
    if (recipe.model != ModelKind::ease && recipe.model != ModelKind::popular) {
      Biases& biases = model.biases;
      get(biases.mean, biases.reg_user, biases.reg_item, biases.users, biases.items);
    }
    if (is_knn(recipe)) {
      get(model.centering.overall_spread, model.centering.means, model.centering.spreads);
    }
    if (is_knn(recipe) || recipe.model == ModelKind::ease) model.graph = read_graph(recipe);
    if (factorizes(recipe)) get(model.factors.deviation, model.factors.users, model.factors.items);
    return model;
  }

  std::shared_ptr<const NeighborGraph> read_graph(const Recipe& recipe) {
    const std::size_t number = read_part_number(graphs_.size());
    if (number < graphs_.size()) return graphs_[number];
    return graphs_.emplace_back(std::make_shared<const NeighborGraph>(
        read_neighbors(*in_, axis_of(recipe), recipe.cut.value_or(Cut::source))));
  }

  PerJob<AnyModel> restore_models(const Recipes& recipes, const Ratings& ratings,
                                  const SearchLimits& limits) {
    const Execution alone{.threads = 1, .simd = execution_->simd};
    std::vector<std::shared_ptr<const Engine>> engines(stored_.size());
    side_by_side(engines.size(), [&](std::size_t number) {
      engines[number] = std::make_shared<const Engine>(
          checked([&] { return restore(std::move(stored_[number]), ratings, alone); }));
    });
    PerJob<AnyModel> models;
    for (const Job job : every_job) {
      if (!numbers_[job]) continue;
      models[job].emplace(engines[*numbers_[job]], *recipes[job], job, limits);
    }
    return models;
  }

  ArchiveReader* in_;
  const Execution* execution_;
  std::vector<StoredModel> stored_;
  /// Which of them each job has.
  PerJob<std::size_t> numbers_;
  std::vector<std::shared_ptr<const NeighborGraph>> graphs_;
};

}  // namespace nearkin::detail
