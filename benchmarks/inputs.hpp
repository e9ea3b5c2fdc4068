#pragma once

#include <benchmark/benchmark.h>

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "nearkin/core/query.hpp"
#include "nearkin/core/random.hpp"
#include "nearkin/io/read_ratings.hpp"
#include "power_law.hpp"

namespace nearkin::bench {

/// A data set, made or read when a benchmark first asks for it.
class Input {
 public:
  Input(std::string name, std::function<Ratings()> make)
      : name_{std::move(name)}, make_{std::move(make)} {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Ratings& ratings() const {
    if (!*held_) *held_ = make_();
    return **held_;
  }

 private:
  std::string name_;
  std::function<Ratings()> make_;
  std::shared_ptr<std::optional<Ratings>> held_ = std::make_shared<std::optional<Ratings>>();
};

/// Made-up data of several shapes, and the real sets if NEARKIN_DATA names their folder.
inline std::vector<Input> list_inputs() {
  std::vector<Input> found;
  const auto made_up = [&](const char* name, const PowerLaw& shape) {
    found.emplace_back(name, [=] { return Ratings{generate(shape), Axis::users}; });
  };
  made_up("tiny", {.users = 60, .items = 90, .ratings = 900});
  made_up("skewed-2m", movielens_like(2'000'000));
  made_up("sparse-1m", {.users = 80'000, .items = 50'000, .ratings = 1'000'000, .exponent = 0.8});
  const char* const folder = std::getenv("NEARKIN_DATA");  // NOLINT(concurrency-mt-unsafe)
  if (folder == nullptr) return found;
  const auto real = [&](const char* name, const char* file, const char* columns = "") {
    found.emplace_back(name, [=, path = std::filesystem::path{folder} / name / file] {
      return read_ratings(path, {.columns = columns}).ratings();
    });
  };
  real("ml-100k", "u.data");
  real("ml-1m", "ratings.dat");
  real("ml-latest-small", "ratings.csv");
  real("movietweetings", "ratings.dat");
  real("jester5k", "ratings.csv");
  real("gowalla", "train.tsv");
  real("epinions", "ratings.txt", "1,2,4");
  real("online-retail", "customer_item_quantity.csv");
  return found;
}

inline const std::vector<Input>& inputs() {
  static const std::vector<Input> list = list_inputs();
  return list;
}

/// Pairs from the data's own spread of users and items, in no order.
inline std::vector<Pair> draw_pairs(const Ratings& ratings, std::size_t count) {
  detail::Random random{1};
  std::vector<Pair> pairs(count);
  for (Pair& pair : pairs) {
    pair = {ratings.by_item().indices[random.below(ratings.size())],
            ratings.by_user().indices[random.below(ratings.size())]};
  }
  return pairs;
}

using Body = std::function<void(benchmark::State&, const Ratings&)>;

/// Registers NAME/INPUT for every input. Where the library refuses, that is what is reported.
inline void on_every_input(const std::string& name, const Body& body) {
  for (const Input& input : inputs()) {
    const auto run = [body, &input](benchmark::State& state) {
      try {
        body(state, input.ratings());
      } catch (const Error& error) {
        state.SkipWithError(error.what());
      }
    };
    benchmark::RegisterBenchmark((name + "/" + input.name()).c_str(), run)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
  }
}

/// Times `job()`, which gives this many answers.
template <class Job>
void time(benchmark::State& state, std::size_t answers, Job job) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(job());
  if (answers > 0) state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(answers));
}

}  // namespace nearkin::bench
