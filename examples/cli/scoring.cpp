#include "scoring.hpp"

#include <fmt/core.h>

#include <string_view>

#include "nearkin/evaluation/ranking_accuracy.hpp"
#include "nearkin/evaluation/rating_accuracy.hpp"
#include "nearkin/io/atomic_file.hpp"

namespace nearkin::cli {

/// The model's ids, and after them those that only the test side has. The model never learns of
/// those, not even how many there are.
class TestBench::Numbering {
 public:
  /// Renumbers `indices`, which are into `tested`.
  Numbering(const IdMap<>& trained, const IdMap<>& tested, std::span<Index> indices)
      : ids_{trained.ids().begin(), trained.ids().end()} {
    std::vector<Index> places = tested.indices_in(trained);
    for (Index index = 0; index < tested.size(); ++index) {
      if (places[index] != unknown) continue;
      places[index] = size();
      ids_.emplace_back(tested[index]);
    }
    detail::renumber(indices, places);
  }

  [[nodiscard]] Index size() const { return static_cast<Index>(ids_.size()); }
  [[nodiscard]] std::string_view operator[](Index index) const { return ids_[index]; }

 private:
  std::vector<std::string_view> ids_;
};

TestBench::TestBench(const Session& session) : session_{&session} {
  const Options& options = session.options();
  if (!options.predictions) return;
  std::vector<Heading> headings{{"user"}, {"item"}};
  headings.push_back({options.top ? "rank" : "rating"});
  headings.push_back({options.top ? "score" : "prediction"});
  headings.insert(headings.end(),
                  {{"source"}, {"warm", !options.top}, {"fold", options.folds.has_value()}});
  table_.emplace(Format::csv, headings, [this](std::string_view bytes) { written_ += bytes; });
}

Scores TestBench::score(const Recommender<>& model, Records<> test, std::size_t fold) {
  fold_ = static_cast<std::int64_t>(fold) + 1;
  const Numbering users{model.data().users(), test.users, test.rows.user};
  const Numbering items{model.data().items(), test.items, test.rows.item};
  test.rows.users = users.size();
  test.rows.items = items.size();
  return session_->options().top ? score_lists(model, test, users, items)
                                 : score_ratings(model, test, users, items);
}

void TestBench::finish() {
  if (!table_) return;
  table_->finish();
  write_file(session_->options().predictions.value(), written_);
}

Scores TestBench::score_ratings(const Recommender<>& model, const Records<>& test,
                                const Numbering& users, const Numbering& items) {
  const RatingTest rows{model.data().ratings(), test.rows, {.execution = session_->execution()}};
  const std::vector<Prediction> predictions = rows.predict(model.models()[Job::predict]);
  for (std::size_t row = 0; table_ && row < predictions.size(); ++row) {
    const auto [user, item] = rows.pairs()[row];
    table_->row({users[user], items[item], rows.actual()[row], predictions[row].value,
                 name(predictions[row].source), std::int64_t{rows.is_warm(row) ? 1 : 0}, fold_});
  }
  const RatingScores scores = rows.score(predictions);
  if (!scores.warm) session_->note("no test row has a user and an item that were trained on");
  const auto warm = [&](auto Errors::* figure) {
    return scores.warm ? std::optional<double>{(*scores.warm).*figure} : std::nullopt;
  };
  return {{{"rmse", scores.rmse, scores.user_rmse.deviation, warm(&Errors::rmse)},
           {"mae", scores.mae, scores.user_mae.deviation, warm(&Errors::mae)},
           {"spearman", scores.spearman, {}, warm(&Errors::spearman)},
           {"fallbacks", scores.fallbacks, {}, warm(&Errors::fallbacks)}},
          scores.rows,
          scores.warm.value_or(Errors{}).rows};
}

Scores TestBench::score_lists(const Recommender<>& model, const Records<>& test,
                              const Numbering& users, const Numbering& items) {
  const Options& options = session_->options();
  // With totals for weights, so that --relevant can ask for a least amount.
  const Feedback feedback = test.merging.feedback;
  const MergeOptions merging{feedback,
                             feedback == Feedback::events ? EventWeights::raw : EventWeights::one,
                             test.merging.repeats};
  const RankingTest wanted{model.data().ratings(),
                           merge(test.rows, merging, session_->execution()).ratings,
                           {options.top.value(), options.relevant, options.include_seen,
                            options.fill, session_->execution()}};
  const std::vector<RankingTest::List> lists = wanted.recommend(model.models()[Job::recommend]);
  for (std::size_t at = 0; table_ && at < lists.size(); ++at) {
    std::int64_t rank = 0;
    for (const Recommendation& entry : lists[at]) {
      table_->row({users[wanted.users()[at]],
                   items[entry.item],
                   ++rank,
                   entry.score,
                   name(entry.source),
                   {},
                   fold_});
    }
  }
  const RankingScores scores = wanted.score(lists);
  if (scores.masked > 0) {
    session_->note(fmt::format(
        "{:.1f}% of the relevant items cannot be listed, as their users have them in training too; "
        "--include-seen lets them in",
        100 * scores.masked));
  }
  const auto over_users = [](const char* name, const Summary& summary) {
    return Figure{name, summary.mean, summary.deviation};
  };
  return {{over_users("precision", scores.precision),
           over_users("recall", scores.recall),
           over_users("ndcg", scores.ndcg),
           over_users("map", scores.map),
           over_users("mrr", scores.mrr),
           over_users("hit_rate", scores.hit_rate),
           {"coverage", scores.coverage},
           {"fallbacks", scores.fallbacks}},
          scores.users};
}

}  // namespace nearkin::cli
