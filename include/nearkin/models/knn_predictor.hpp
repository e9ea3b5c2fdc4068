#pragma once

#include <cstdint>
#include <span>

#include "nearkin/core/results.hpp"
#include "nearkin/models/catalog.hpp"
#include "nearkin/models/knn_options.hpp"
#include "nearkin/prediction/vote.hpp"

namespace nearkin::detail {

/// The side of a prediction that has neighbors: the user, user-user; the item, item-item.
struct Subject {
  std::span<const Neighbor> neighbors{};
  Centering::Row center{};
  /// Whether it has any ratings.
  bool is_known = false;
};

/// Predicts for any number of subjects from one set of ballots.
class KnnPredictor {
 public:
  struct Parts {
    const Catalog& catalog;
    const KnnSettings& settings;
    const Centering& centering;
    const Weigher& weigh;
  };

  /// `ratings` are the other side's, and `rows` is the number of possible subjects.
  KnnPredictor(const Parts& model, const VectorView& ratings, Index rows, QueryScratch& scratch)
      : model_{model}, ballots_{ratings, model.centering, rows, scratch}, scratch_{&scratch} {}

  /// Fills in `explanation`, if there is one.
  [[nodiscard]] Prediction predict(const Subject& subject,
                                   Explanation* explanation = nullptr) const {
    const Vote vote{subject.neighbors, ballots_, model_.settings.k, model_.weigh, *scratch_};
    double sum = 0;
    Index count = 0;
    vote.for_each(model_.centering, [&](const Neighbor& neighbor, float rating, double amount) {
      sum += amount;
      ++count;
      if (explanation == nullptr) return;
      explanation->parts.push_back({neighbor.index, neighbor.similarity, rating,
                                    static_cast<float>(subject.center.spread * amount)});
    });

    Prediction prediction{.neighbors = count};
    double base = subject.center.level + ballots_.across();
    // Raw ratings have no center, and damping must not pull them toward 0.
    if (model_.centering.center == Center::none) base = vote.unclaimed() * model_.catalog.mean;
    if (count < model_.settings.min_neighbors || !is_finite(sum)) {
      prediction = {0, 0, fallback_source(subject), fallback_reason(subject)};
      base = fallback_value(subject, prediction.source);
      sum = 0;
    }
    const double value = base + subject.center.spread * sum;
    prediction.value = model_.catalog.clip(value);
    if (explanation != nullptr) {
      if (prediction.is_fallback()) explanation->parts.clear();
      explanation->value = prediction.value;
      explanation->base = static_cast<float>(base);
      explanation->clipping = prediction.value - static_cast<float>(value);
    }
    return prediction;
  }

 private:
  [[nodiscard]] bool by_user() const { return model_.settings.axis == Axis::users; }

  [[nodiscard]] Fallback fallback_reason(const Subject& subject) const {
    const bool has_ballots = ballots_.size() > 0;
    if (!(by_user() ? subject.is_known : has_ballots)) return Fallback::unknown_user;
    return subject.is_known && has_ballots ? Fallback::too_few_neighbors : Fallback::unknown_item;
  }

  /// The center, as far as it is known.
  [[nodiscard]] Source fallback_source(const Subject& subject) const {
    if (model_.centering.center == Center::baseline && (subject.is_known || ballots_.size() > 0)) {
      return Source::baseline;
    }
    if (!model_.centering.uses_means() || !subject.is_known) return Source::global_mean;
    return by_user() ? Source::user_mean : Source::item_mean;
  }

  [[nodiscard]] double fallback_value(const Subject& subject, Source source) const {
    if (source == Source::global_mean) return model_.catalog.mean;
    return (subject.is_known ? subject.center.level : model_.catalog.mean) + ballots_.across();
  }

  Parts model_;
  Ballots ballots_;
  QueryScratch* scratch_;
};

}  // namespace nearkin::detail
