#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "models.hpp"
#include "table.hpp"

namespace nearkin::cli {

struct Figure {
  std::string name;
  std::optional<double> value;
  /// The standard deviation, over users or over folds.
  std::optional<double> deviation{};
  /// The same figure, over the rows whose user and item were trained on.
  std::optional<double> warm{};
};

struct Scores {
  std::vector<Figure> figures;
  /// Test rows; or, for lists, users.
  std::size_t tested = 0;
  std::size_t warm = 0;
};

/// Scores models on test rows, and writes `--predictions`.
class TestBench {
 public:
  explicit TestBench(const Session& session);

  /// `fold` counts from 0.
  [[nodiscard]] Scores score(const Recommender<>& model, Records<> test, std::size_t fold);
  void finish();

 private:
  class Numbering;

  [[nodiscard]] Scores score_ratings(const Recommender<>& model, const Records<>& test,
                                     const Numbering& users, const Numbering& items);
  [[nodiscard]] Scores score_lists(const Recommender<>& model, const Records<>& test,
                                   const Numbering& users, const Numbering& items);

  const Session* session_;
  /// Held until the end, so that an interrupted run leaves no temporary file.
  std::string written_;
  std::optional<Table> table_;
  std::int64_t fold_ = 0;
};

}  // namespace nearkin::cli
