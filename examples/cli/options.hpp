#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "format.hpp"
#include "nearkin/io/read_options.hpp"
#include "nearkin/neighbors/options.hpp"
#include "nearkin/recommender/recipe.hpp"

namespace nearkin::cli {

enum class Command : std::uint8_t {
  info,
  predict,
  recommend,
  similar,
  compare,
  fit,
  evaluate,
  tune
};

/// The value of a flag, if it was given.
using Given = std::optional<std::string>;

/// The command line, parsed. Each field is the flag of its name.
struct Options {
  Command command = Command::info;
  std::string source;
  Format format = Format::table;
  bool quiet = false;
  bool verbose = false;

  ReadOptions read;
  Given titles;
  Given drop_users;

  Recipe recipe;
  Given recipe_file;
  SearchLimits limits;
  int threads = 0;
  Simd simd = Simd::best;

  // What is asked.
  Given user;
  Given item;
  Given users;
  Given items;
  Given ratings;
  Given pairs;
  Given pairs_columns;
  bool everyone = false;
  std::optional<Axis> of;
  bool explain = false;

  // What a list may hold.
  std::int64_t n = 10;
  Given allow;
  Given deny;
  bool include_seen = false;
  bool fill = false;

  // The model file.
  Given output;
  std::vector<Job> jobs;
  bool no_histories = false;

  // Evaluation and tuning.
  Given test;
  std::optional<std::int64_t> folds;
  std::optional<double> holdout;
  std::optional<std::int64_t> last;
  Given after;
  std::optional<std::int64_t> top;
  std::optional<double> relevant;
  Given write_split;
  Given predictions;
  std::optional<double> seconds;
  Given plot;
};

/// Empty after `--help` or `--version`, which it prints. Throws `InvalidArgument` for bad usage.
[[nodiscard]] std::optional<Options> parse_arguments(int count, const char* const* arguments);

}  // namespace nearkin::cli
