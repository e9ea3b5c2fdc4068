// Each job through `Recommender`, with text ids and the default recipe: recommender/JOB/INPUT
#include <map>
#include <sstream>

#include "csv.hpp"
#include "inputs.hpp"
#include "nearkin/recommender.hpp"

namespace nearkin::bench {
namespace {

Dataset<> with_text_ids(const Ratings& ratings) {
  std::stringstream file;
  write_csv(ratings.by_user(), file);
  return read_ratings(file, {.merging = {.feedback = ratings.feedback()}});
}

/// A fit chooses among models, which takes too long to repeat for each query.
const Recommender<>& fitted(const Ratings& ratings) {
  static std::map<const Ratings*, Recommender<>> models;
  if (!models.contains(&ratings)) models.emplace(&ratings, Recommender<>{with_text_ids(ratings)});
  return models.at(&ratings);
}

/// Times `query(model, user, item)` on ids from the data's own spread.
template <class Query>
void add_single_queries(const std::string& name, Query query) {
  on_every_input("recommender/" + name, [=](benchmark::State& state, const Ratings& ratings) {
    const Recommender<>& model = fitted(ratings);
    const Dataset<>& data = model.data();
    const std::vector<Pair> pairs = draw_pairs(data.ratings(), 1000);
    time(state, pairs.size(), [&] {
      for (const Pair& pair : pairs) {
        benchmark::DoNotOptimize(
            query(model, data.users().ids()[pair.user], data.items().ids()[pair.item]));
      }
      return pairs.size();
    });
  });
}

template <class Job>
void add_job(const std::string& name, Job job) {
  on_every_input("recommender/" + name, [=](benchmark::State& state, const Ratings& ratings) {
    const Recommender<>& model = fitted(ratings);
    time(state, 0, [&] { return job(model); });
  });
}

[[maybe_unused]] const bool recommender_added = [] {
  using Model = const Recommender<>&;
  using Id = const std::string&;
  add_job("fit", [](Model model) { return Recommender<>{model.data()}; });
  add_job("recommend-all",
          [](Model model) { return model.recommend_batch(model.data().users().ids()); });
  add_job("similar-all-items", [](Model model) { return model.all_similar_items(); });
  add_job("similar-all-users", [](Model model) { return model.all_similar_users(); });
  add_job("save", [](Model model) { return model.to_bytes(); });
  on_every_input("recommender/load", [](benchmark::State& state, const Ratings& ratings) {
    const std::string bytes = fitted(ratings).to_bytes();
    time(state, 0, [&] { return Recommender<>::from_bytes(bytes); });
  });
  add_single_queries("predict-one",
                     [](Model model, Id user, Id item) { return model.predict(user, item); });
  add_single_queries("recommend-one",
                     [](Model model, Id user, Id /*item*/) { return model.recommend(user); });
  add_single_queries("similar-item",
                     [](Model model, Id /*user*/, Id item) { return model.similar_items(item); });
  add_single_queries("similar-user",
                     [](Model model, Id user, Id /*item*/) { return model.similar_users(user); });
  return true;
}();

}  // namespace
}  // namespace nearkin::bench
