#pragma once

// The run-time front door: the host's own ids, models by name, and the model file.

#include <concepts>
#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "nearkin/io/read_ratings.hpp"
#include "nearkin/recommender/model_reader.hpp"
#include "nearkin/recommender/pair_report.hpp"
#include "nearkin/recommender/saved_ids.hpp"
#include "nearkin/recommender/translate.hpp"

namespace nearkin {

struct SaveOptions {
  /// False leaves out everything about any user; see `Recommender::without_histories`.
  bool histories = true;
};

/// Predictions, recommendations and neighbors, by the host's own ids.
///
///     Recommender shop{read_ratings("ratings.csv")};
///     for (const auto& pick : shop.recommend("alice", {.n = 10})) show(pick.item, pick.score);
///     shop.save("shop.nearkin");
///
/// It is immutable: any number of threads may query it, and copies share everything. An unknown id
/// is reported in the result, and never throws. A job that was not fitted throws `InvalidArgument`.
template <Identifier UserId = std::string, Identifier ItemId = UserId>
class Recommender {
  using User = IdArgument<UserId>;
  using Item = IdArgument<ItemId>;
  using Someone = Guest<UserId, ItemId>;

 public:
  /// Fits every job at once; see `Models`.
  explicit Recommender(const Dataset<UserId, ItemId>& data, const Recipe& recipe = {},
                       const FitOptions& options = {})
      : Recommender{data, Recipes{recipe}, options} {}

  /// With a recipe for each job, as `recipe()` gives them.
  template <std::same_as<Recipes> PerJobRecipes>  // So that braces always make a `Recipe`.
  Recommender(const Dataset<UserId, ItemId>& data, const PerJobRecipes& recipes,
              const FitOptions& options = {})
      : data_{data},
        models_{naming_hubs([&] { return Models{data.ratings(), recipes, options}; })},
        summary_{summary_of(data)} {}

  /// Throws `DataError` for a file that is damaged, of a newer version, or of other id types.
  /// `limits` are for the searches that `all_similar_items` and `all_similar_users` may run.
  [[nodiscard]] static Recommender load(const std::filesystem::path& path,
                                        const Execution& execution = {},
                                        const SearchLimits& limits = {}) {
    return read(detail::ArchiveReader{path, model_file_version}, path.string(), execution, limits);
  }

  [[nodiscard]] static Recommender from_bytes(std::string_view bytes,
                                              const Execution& execution = {},
                                              const SearchLimits& limits = {}) {
    return read(detail::ArchiveReader::from_bytes(bytes, model_file_version), "the model",
                execution, limits);
  }

  /// All or nothing: after a failure or a crash, the file that was there is whole.
  void save(const std::filesystem::path& path, const SaveOptions& options = {}) const {
    const Recommender saved = options.histories ? *this : without_histories();
    detail::save_archive(path, model_file_version, [&](auto& out) { saved.write(out); });
  }

  /// What `save` would write.
  [[nodiscard]] std::string to_bytes(const SaveOptions& options = {}) const {
    const Recommender saved = options.histories ? *this : without_histories();
    return detail::archive_bytes(model_file_version, [&](auto& out) { saved.write(out); });
  }

  /// A copy with nothing about any user, not even their ids, which answers for a `Guest` as this
  /// one does. Throws `InvalidArgument` for a user-user model.
  [[nodiscard]] Recommender without_histories() const {
    const Models bare = models_.without_histories();
    return {Dataset<UserId, ItemId>{{}, data_.items(), bare.ratings()}, bare, summary_};
  }

  /// Every setting of every job. On the same data, it gives the same bits again.
  [[nodiscard]] Recipes recipe() const { return models_.recipe(); }
  /// What the data chose for `recommend`, and why. Empty if the recipe left nothing to choose.
  [[nodiscard]] const std::string& choice() const { return models_.choice(); }
  [[nodiscard]] bool serves(Job job) const { return models_.serves(job); }
  [[nodiscard]] const Dataset<UserId, ItemId>& data() const { return data_; }
  [[nodiscard]] const DataSummary& summary() const { return summary_; }
  /// The same models, by index.
  [[nodiscard]] const Models& models() const { return models_; }

  [[nodiscard]] Prediction predict(User user, Item item) const {
    return models_[Job::predict].predict(user_index(user), item_index(item));
  }

  [[nodiscard]] Prediction predict(const Someone& guest, Item item) const {
    return models_[Job::predict].predict(visitor(guest), item_index(item));
  }

  /// One prediction for each (user, item) of any range, in its order, across threads.
  template <detail::Iterable Range = std::initializer_list<Event<UserId, ItemId>>>
  [[nodiscard]] std::vector<Prediction> predict(const Range& pairs,
                                                const Execution& execution = {}) const {
    std::vector<Pair> indices;
    for (const auto& [user, item] : pairs) indices.push_back({user_index(user), item_index(item)});
    return models_[Job::predict].predict(indices, execution);
  }

  /// One for each row, as `read_pairs` gives them.
  template <std::same_as<Records<UserId, ItemId>> PairRecords>
  [[nodiscard]] std::vector<Prediction> predict(const PairRecords& records,
                                                const Execution& execution = {}) const {
    const std::vector<Index> users = records.users.indices_in(data_.users());
    const std::vector<Index> items = records.items.indices_in(data_.items());
    std::vector<Pair> pairs(records.rows.size());
    for (std::size_t row = 0; row < pairs.size(); ++row) {
      pairs[row] = {users.at(records.rows.user[row]), items.at(records.rows.item.at(row))};
    }
    return models_[Job::predict].predict(pairs, execution);
  }

  /// The best items that the user does not have. An unknown user gets the most popular ones.
  [[nodiscard]] Picks<ItemId> recommend(User user, const Filter<ItemId>& filter = {}) const {
    const Index index = user_index(user);
    return detail::picks_of(data_.items(), ranker().recommend(index, options_of(filter)),
                            index == unknown);
  }

  [[nodiscard]] Picks<ItemId> recommend(const Someone& guest,
                                        const Filter<ItemId>& filter = {}) const {
    const Visitor who = visitor(guest);
    return detail::picks_of(data_.items(), ranker().recommend(who, options_of(filter)), guest, who);
  }

  /// One list for each user id of any range, across threads.
  template <detail::Iterable Range = std::initializer_list<IdView<UserId>>>
    requires std::convertible_to<decltype(*std::begin(std::declval<const Range&>())), User>
  [[nodiscard]] std::vector<Picks<ItemId>> recommend_batch(const Range& users,
                                                           const Filter<ItemId>& filter = {},
                                                           const Execution& execution = {}) const {
    const std::vector<Index> indices = detail::indices_of(data_.users(), users);
    return detail::translate_each(ranker().recommend_batch(indices, options_of(filter), execution),
                                  [&](const auto& list, std::size_t at) {
                                    return detail::picks_of(data_.items(), list,
                                                            indices[at] == unknown);
                                  });
  }

  [[nodiscard]] std::vector<Picks<ItemId>> recommend_batch(std::span<const Someone> guests,
                                                           const Filter<ItemId>& filter = {},
                                                           const Execution& execution = {}) const {
    std::vector<Visitor> visitors;
    visitors.reserve(guests.size());
    for (const Someone& guest : guests) visitors.push_back(visitor(guest));
    return detail::translate_each(ranker().recommend_batch(visitors, options_of(filter), execution),
                                  [&](const auto& list, std::size_t at) {
                                    return detail::picks_of(data_.items(), list, guests[at],
                                                            visitors[at]);
                                  });
  }

  [[nodiscard]] Matches<ItemId> similar_items(Item item, const Filter<ItemId>& filter = {}) const {
    return similar(Axis::items, data_.items(), item_index(item), filter);
  }

  [[nodiscard]] Matches<UserId> similar_users(User user, const Filter<UserId>& filter = {}) const {
    return similar(Axis::users, data_.users(), user_index(user), filter);
  }

  /// One list for each of `data().items()`, across threads.
  [[nodiscard]] std::vector<Matches<ItemId>> all_similar_items(
      const Filter<ItemId>& filter = {}, const Execution& execution = {}) const {
    return all_similar(Axis::items, data_.items(), filter, execution);
  }

  [[nodiscard]] std::vector<Matches<UserId>> all_similar_users(
      const Filter<UserId>& filter = {}, const Execution& execution = {}) const {
    return all_similar(Axis::users, data_.users(), filter, execution);
  }

  /// The neighbors behind a prediction.
  [[nodiscard]] Reasons<UserId, ItemId> explain_prediction(User user, Item item) const {
    return explain(Job::predict, {.user = user_index(user)}, item);
  }

  [[nodiscard]] Reasons<UserId, ItemId> explain_prediction(const Someone& guest, Item item) const {
    return explain(Job::predict, visitor(guest), item);
  }

  /// The neighbors behind an item's score in `recommend`. A fallback has none.
  [[nodiscard]] Reasons<UserId, ItemId> explain_recommendation(User user, Item item) const {
    return explain(Job::recommend, {.user = user_index(user)}, item);
  }

  [[nodiscard]] Reasons<UserId, ItemId> explain_recommendation(const Someone& guest,
                                                               Item item) const {
    return explain(Job::recommend, visitor(guest), item);
  }

  /// Every measure's textbook value for a pair. Throws `DataError` for an unknown id.
  [[nodiscard]] PairReport compare_users(User a, User b, const Recipe& options = {}) const {
    return nearkin::compare_users(data_, a, b, options);
  }

  [[nodiscard]] PairReport compare_items(Item a, Item b, const Recipe& options = {}) const {
    return nearkin::compare_items(data_, a, b, options);
  }

 private:
  Recommender(Dataset<UserId, ItemId> data, Models models, const DataSummary& summary)
      : data_{std::move(data)}, models_{std::move(models)}, summary_{summary} {}

  static Recommender read(detail::ArchiveReader in, std::string_view name,
                          const Execution& execution, const SearchLimits& limits) {
    detail::SavedModel saved = detail::ModelReader{in, execution}.read(limits);
    Dataset<UserId, ItemId> data(detail::ids_from_text<UserId>(saved.users, Axis::users, name),
                                 detail::ids_from_text<ItemId>(saved.items, Axis::items, name),
                                 saved.models.ratings());
    return {std::move(data), std::move(saved.models), saved.summary};
  }

  void write(detail::ArchiveWriter& out) const {
    detail::ModelWriter{out}.write(models_, summary_, detail::ids_as_text(data_.users()),
                                   detail::ids_as_text(data_.items()));
  }

  template <class Search>
  [[nodiscard]] auto naming_hubs(Search search) const {
    try {
      return search();
    } catch (const TooMuchWork& error) {
      throw name_hub(error, data_);
    }
  }

  [[nodiscard]] const AnyModel& ranker() const { return models_[Job::recommend]; }
  [[nodiscard]] Index user_index(User user) const { return detail::index_of(data_.users(), user); }
  [[nodiscard]] Index item_index(Item item) const { return detail::index_of(data_.items(), item); }
  [[nodiscard]] Visitor visitor(const Someone& guest) const {
    return detail::visitor_of(data_, guest);
  }
  [[nodiscard]] ListOptions options_of(const Filter<ItemId>& filter) const {
    return detail::list_options(data_.items(), filter);
  }

  template <class Id>
  [[nodiscard]] Matches<Id> similar(Axis axis, const IdMap<Id>& ids, Index index,
                                    const Filter<Id>& filter) const {
    Matches<Id> matches = detail::matches_of(
        ids, models_[Job::similar].similar(axis, index, detail::list_options(ids, filter)));
    matches.unknown = index == unknown;
    return matches;
  }

  template <class Id>
  [[nodiscard]] std::vector<Matches<Id>> all_similar(Axis axis, const IdMap<Id>& ids,
                                                     const Filter<Id>& filter,
                                                     const Execution& execution) const {
    const ListOptions options = detail::list_options(ids, filter);
    return detail::translate_each(
        naming_hubs([&] { return models_[Job::similar].similar_all(axis, options, execution); }),
        [&](const auto& list, std::size_t /*at*/) { return detail::matches_of(ids, list); });
  }

  [[nodiscard]] Reasons<UserId, ItemId> explain(Job job, const Visitor& who, Item item) const {
    const AnyModel& model = models_[job];
    const Index index = item_index(item);
    return detail::reasons_of(data_,
                              job == Job::predict ? model.explain_prediction(who, index)
                                                  : model.explain_recommendation(who, index),
                              detail::axis_of(model.recipe()));
  }

  Dataset<UserId, ItemId> data_;
  Models models_;
  DataSummary summary_;
};

}  // namespace nearkin
