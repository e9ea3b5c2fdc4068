// Each model's fit and queries, with its default settings: JOB/MODEL/INPUT
#include <numeric>
#include <sstream>

#include "csv.hpp"
#include "inputs.hpp"
#include "nearkin/models/matrix_factorization.hpp"
#include "nearkin/nearkin.hpp"

namespace nearkin::bench {
namespace {

template <class Fit>
void add_predictions(const std::string& name, Fit fit) {
  on_every_input("predict-batch/" + name, [=](benchmark::State& state, const Ratings& ratings) {
    const auto model = fit(ratings);
    const std::vector<Pair> pairs = draw_pairs(ratings, ratings.size() / 5);
    time(state, pairs.size(), [&] { return model.predict(pairs); });
  });
  on_every_input("predict-one/" + name, [=](benchmark::State& state, const Ratings& ratings) {
    const auto model = fit(ratings);
    const std::vector<Pair> pairs = draw_pairs(ratings, 1000);
    time(state, pairs.size(), [&] {
      float sum = 0;
      for (const Pair& pair : pairs) sum += model.predict(pair.user, pair.item).value;
      return sum;
    });
  });
}

template <class Fit>
void add_lists(const std::string& name, Fit fit) {
  on_every_input("fit/" + name, [=](benchmark::State& state, const Ratings& ratings) {
    time(state, 0, [&] { return fit(ratings); });
  });
  on_every_input("recommend-all/" + name, [=](benchmark::State& state, const Ratings& ratings) {
    const auto model = fit(ratings);
    std::vector<Index> users(ratings.users());
    std::iota(users.begin(), users.end(), 0);
    time(state, users.size(), [&] { return model.recommend_batch(users); });
  });
  on_every_input("recommend-cart/" + name, [=](benchmark::State& state, const Ratings& ratings) {
    const auto model = fit(ratings);
    const std::vector<Pair> pairs = draw_pairs(ratings, 300);
    time(state, pairs.size() / 3, [&] {
      std::size_t listed = 0;
      for (std::size_t at = 0; at < pairs.size(); at += 3) {
        const Visitor cart{.items = {pairs[at].item, pairs[at + 1].item, pairs[at + 2].item}};
        listed += model.recommend(cart).size();
      }
      return listed;
    });
  });
}

template <class Fit>
void add_model(const std::string& name, Fit fit) {
  add_lists(name, fit);
  add_predictions(name, fit);
}

[[maybe_unused]] const bool models_added = [] {
  add_model("item-knn", [](const Ratings& ratings) { return ItemKnn{ratings}; });
  add_model("user-knn", [](const Ratings& ratings) { return UserKnn{ratings}; });
  add_model("baseline", [](const Ratings& ratings) { return Baseline{ratings}; });
  for (const Solver solver : {Solver::sgd, Solver::als}) {
    add_model(std::string{name(solver)},
              [=](const Ratings& ratings) { return MatrixFactorization{ratings, {solver}}; });
  }
  add_lists("walk",
            [](const Ratings& ratings) { return ItemKnn<Rp3Beta, SimilaritySum>{ratings}; });
  add_lists("ease", [](const Ratings& ratings) { return Ease{ratings}; });
  add_lists("popular", [](const Ratings& ratings) { return Popular{ratings}; });

  on_every_input("read", [](benchmark::State& state, const Ratings& ratings) {
    std::stringstream file;
    write_csv(ratings.by_user(), file);
    time(state, ratings.size(), [&] {
      file.clear();
      file.seekg(0);
      return read_ratings(file);
    });
  });
  return true;
}();

}  // namespace
}  // namespace nearkin::bench
