#pragma once

#include <optional>
#include <vector>

#include "nearkin/recommender.hpp"
#include "session.hpp"

// From the source and the recipe's flags to a `Recommender`.

namespace nearkin::cli {

/// `--recipe`, with the flags laid over it.
[[nodiscard]] Recipes asked_recipes(const Session& session);

[[nodiscard]] Recommender<> fit_on(const Session& session, const Dataset<>& data,
                                   const Recipes& recipes, std::vector<Job> jobs);

/// The saved model that the source is. Refuses a flag that would change its fit for `job`.
[[nodiscard]] Recommender<> load_source(const Session& session, std::optional<Job> job = {});

/// The source, in two steps, so that a mistyped id is refused before a long fit.
class OpenSource {
 public:
  /// Reads the ratings, or loads the model.
  OpenSource(Session& session, std::optional<Job> job);

  [[nodiscard]] const Dataset<>& data() const { return data_; }
  /// What `model` will fit; or what the saved model was fitted with.
  [[nodiscard]] Recipes& recipes() { return recipes_; }
  /// The saved model, or one that is fitted now.
  [[nodiscard]] Recommender<> model() const;

 private:
  Session* session_;
  std::optional<Job> job_;
  std::optional<Recommender<>> saved_;
  Recipes recipes_;
  Dataset<> data_;
};

}  // namespace nearkin::cli
