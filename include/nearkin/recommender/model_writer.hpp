#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "nearkin/io/archive.hpp"
#include "nearkin/neighbors/graph_archive.hpp"
#include "nearkin/recommender/models.hpp"
#include "nearkin/recommender/recipe_text.hpp"
#include "nearkin/recommender/summary.hpp"

namespace nearkin {

/// The version of the model file that this release writes, and the newest that it reads.
inline constexpr std::uint32_t model_file_version = 1;

namespace detail {

/// Writes the contents of a model file, in the order that docs/model-file.md gives. Settings are
/// stored only as the recipe's text, and whatever jobs share is stored once.
class ModelWriter {
 public:
  explicit ModelWriter(ArchiveWriter& out) : out_{&out} {}

  void write(const Models& models, const DataSummary& summary,
             const std::vector<std::string>& users, const std::vector<std::string>& items) {
    put(to_string(models.recipe()), models.choice());
    put(summary.users, summary.items, summary.ratings, summary.mean, summary.repeats,
        summary.skipped);
    const SparseRows& histories = models.ratings().by_user();
    put(users, items, models.ratings().feedback());
    put(histories.offsets, histories.indices, histories.values);
    for (const Job job : every_job) {
      if (!models.serves(job)) continue;
      const Engine& engine = *models[job].engine();
      if (!is_new(engines_, engine)) continue;
      std::visit([&](const auto& model) { write_catalog(model.catalog()); }, engine);
      std::visit([&](const auto& model) { this->write_model(model); }, engine);
    }
  }

 private:
  template <class... Values>
  void put(const Values&... values) {
    (out_->write(values), ...);
  }

  /// Writes the number of a part that may be shared. The first to use the next number stores it.
  template <class Part>
  [[nodiscard]] bool is_new(std::vector<const Part*>& written, const Part& part) {
    const auto found = std::find(written.begin(), written.end(), &part);
    put(static_cast<std::uint8_t>(found - written.begin()));
    if (found != written.end()) return false;
    written.push_back(&part);
    return true;
  }

  void write_catalog(const Catalog& catalog) {
    put(catalog.scale, catalog.indifferent, catalog.mean, catalog.popularity,
        catalog.by_popularity);
  }

  void write_biases(const Biases& biases) {
    put(biases.mean, biases.reg_user, biases.reg_item, biases.users, biases.items);
  }

  void write_graph(const NeighborGraph& graph) {
    if (is_new(graphs_, graph)) write_neighbors(*out_, graph);
  }

  void write_model(const Knn& model) {
    const Centering& centering = model.state().centering;
    write_biases(centering.biases);
    put(centering.overall_spread, centering.means, centering.spreads);
    write_graph(model.graph());
  }

  void write_model(const Ease& model) { write_graph(model.graph()); }
  void write_model(const Baseline& model) { write_biases(model.biases()); }
  void write_model(const Popular& /*model*/) {}

  void write_model(const MatrixFactorization& model) {
    const Factors& factors = model.factors();
    write_biases(factors.biases);
    put(factors.deviation, factors.users, factors.items);
  }

  ArchiveWriter* out_;
  std::vector<const Engine*> engines_;
  std::vector<const NeighborGraph*> graphs_;
};

}  // namespace detail
}  // namespace nearkin
