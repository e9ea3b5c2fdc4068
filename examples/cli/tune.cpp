#include "nearkin/recommender/tune.hpp"

#include <fmt/core.h>

#include <string>
#include <vector>

#include "models.hpp"
#include "plot.hpp"
#include "recipes.hpp"
#include "table.hpp"

namespace nearkin::cli {
namespace {

std::string score_name(const Tuning& tuning) {
  return tuning.job == Job::predict ? "RMSE" : fmt::format("nDCG@{}", tuning.top);
}

std::string tested_on(const Tuning& tuning) {
  return counted(tuning.tested, tuning.job == Job::predict ? "held-out rating" : "user");
}

Plot plot_of(const Tuning& tuning, const std::string& source) {
  Plot plot{fmt::format("{}: {} on {}", std::filesystem::path{source}.filename().string(),
                        score_name(tuning), tested_on(tuning)),
            score_name(tuning), tuning.job == Job::predict};
  for (const Curve& curve : tuning.curves) {
    plot.series.push_back({std::string{name(curve.recipe.model.value())},
                           std::string{name(curve.recipe.similarity.value())},
                           {}});
    for (const auto& [k, score] : curve.points) plot.series.back().points.push_back({k, score});
  }
  return plot;
}

/// The model, the measure, and only those other fields that it takes to give the same recipe.
Recipe without_defaults(const Recipe& resolved, Job job, Feedback feedback) {
  Recipe brief = resolved;
  for (const RecipeField& dropped : recipe_fields) {
    Recipe briefer{.model = resolved.model, .similarity = resolved.similarity};
    for (const RecipeField& field : recipe_fields) {
      const auto value = field.print(brief);
      if (value && field.name != dropped.name) field.set(briefer, *value);
    }
    if (resolve(briefer, job, feedback) == resolved) brief = briefer;
  }
  return brief;
}

void print_trials(const Tuning& tuning, Feedback feedback, Format format) {
  if (format == Format::json) {
    Json trials = Json::array();
    for (const Trial& trial : tuning.trials) {
      trials.push_back({{"recipe", json_of(trial.recipe)},
                        {tuning.metric, trial.score},
                        {"error", trial.error},
                        {"seconds", trial.seconds}});
    }
    print_report(trials, format);
    return;
  }
  // CSV has a column for each field, as a spreadsheet would take the flags for a formula.
  const bool by_field = format == Format::csv;
  std::vector<Heading> headings{
      {"place"}, {tuning.metric}, {"error"}, {"seconds"}, {"recipe", !by_field}};
  for (const RecipeField& field : recipe_fields)
    headings.push_back({std::string{field.name}, by_field});
  Table table{format, headings};
  std::int64_t place = 0;
  for (const Trial& trial : tuning.trials) {
    std::vector<Given> texts{flags_of(without_defaults(trial.recipe, tuning.job, feedback))};
    for (const RecipeField& field : recipe_fields) texts.push_back(field.print(trial.recipe));
    std::vector<Cell> cells{++place, trial.score, trial.error, trial.seconds};
    for (const Given& text : texts) cells.push_back(cell_of(text));
    table.row(cells);
  }
  table.finish();
  if (by_field) return;
  print(fmt::format("\n{} and its standard error on {}; the best of each kind, out of {}.\n",
                    score_name(tuning), tested_on(tuning), counted(tuning.tried, "recipe")));
}

void save_winner(Session& session, const Dataset<>& data, const Tuning& tuning) {
  const Options& options = session.options();
  Recipes recipes{Recipe{.seed = options.recipe.seed}};
  recipes[tuning.job] = tuning.best().recipe;
  fit_on(session, data, recipes, options.jobs)
      .save(options.output.value(), {.histories = !options.no_histories});
  session.end_step("fit and write");
  session.remark("saved " + *options.output + ", refitted on all the ratings");
}

}  // namespace

void run_tune(Session& session) {
  const Options& options = session.options();
  const Recipes fixed = asked_recipes(session);
  const Dataset<> data = session.source_data();
  session.end_step("read");
  const Feedback feedback = data.ratings().feedback();
  const Job job = options.top || feedback == Feedback::events ? Job::recommend : Job::predict;
  if (options.relevant && job == Job::predict) {
    throw InvalidArgument{"--relevant is about lists; add --top N"};
  }
  Tuning tuning;
  try {
    tuning = tune(data.ratings(), fixed[job].value_or(options.recipe),
                  {.top = options.top,
                   .relevant = options.relevant,
                   .seconds = options.seconds,
                   .limits = options.limits,
                   .execution = session.execution()});
  } catch (const TooMuchWork& error) {
    throw name_hub(error, data);
  }
  session.end_step("tune");
  if (tuning.out_of_time) session.note("--seconds ran out before every recipe was tried");
  if (!tuning.skipped.empty()) {
    const auto& [recipe, reason] = tuning.skipped.front();
    session.note(
        fmt::format("skipped {}, starting with {}: {}", counted(tuning.skipped.size(), "recipe"),
                    flags_of(without_defaults(recipe, job, feedback)), with_flags(reason)));
  }
  // The table comes first, so that a failure to save does not lose it.
  try {
    print_trials(tuning, feedback, options.format);
  } catch (const ReaderGone&) {  // NOLINT(bugprone-empty-catch): the files are still wanted.
  }
  if (options.plot) write_file(*options.plot, draw_svg(plot_of(tuning, options.source)));
  if (options.output) save_winner(session, data, tuning);
}

}  // namespace nearkin::cli
