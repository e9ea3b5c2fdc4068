#include <fmt/core.h>

#include <string>
#include <utility>
#include <vector>

#include "recipes.hpp"
#include "scoring.hpp"
#include "splits.hpp"

namespace nearkin::cli {
namespace {

struct FoldResult {
  Scores scores;
  Recipe recipe;
  std::string choice;
};

struct Evaluation {
  std::vector<FoldResult> folds;
  double read = 0;
  double fit = 0;
  double test = 0;
};

void require_rated(const Options& options, Feedback feedback, const std::string& name) {
  if (options.top || feedback == Feedback::ratings) return;
  throw InvalidArgument{name + " holds events, which have no rating to predict; add --top 10"};
}

Evaluation evaluate_saved(Session& session, Job job, TestBench& bench) {
  const Options& options = session.options();
  if (!options.test || options.write_split) {
    throw InvalidArgument{options.source +
                          " is a saved model, which has seen all its ratings and cannot be split; "
                          "use --test FILE, or give the ratings file"};
  }
  const Recommender<> model = load_source(session, job);
  if (model.data().users().empty()) {
    throw InvalidArgument{"the model was saved without histories, so it knows no user to test"};
  }
  ReadOptions read = options.read;
  read.merging.feedback = model.data().ratings().feedback();
  Records<> test = session.read_rows(*options.test, read);
  require_rated(options, test.merging.feedback, test.source.name);
  Evaluation result{.folds = {}, .read = session.end_step("read")};
  result.folds.push_back({bench.score(model, std::move(test), 0), model.models()[job].recipe(),
                          job == Job::recommend ? model.choice() : ""});
  result.test = session.end_step("test");
  return result;
}

Evaluation evaluate_splits(Session& session, Job job, TestBench& bench) {
  const Options& options = session.options();
  const Recipes recipes = asked_recipes(session);
  Splitter splitter{session, options.recipe.seed.value_or(0)};
  Evaluation result;
  for (std::size_t fold = 0; fold < splitter.size(); ++fold) {
    Sides sides = splitter.take(fold);
    require_rated(options, sides.train.merging.feedback, sides.train.source.name);
    require_rated(options, sides.test.merging.feedback, sides.test.source.name);
    if (options.write_split) write_split(options, sides, fold);
    const Dataset<> train = session.merge_rows(std::exchange(sides.train, {}));
    result.read += session.end_step("read");
    const Recommender<> model = fit_on(session, train, recipes, {job});
    result.fit += session.end_step("fit");
    result.folds.push_back({bench.score(model, std::move(sides.test), fold),
                            model.models()[job].recipe(), model.choice()});
    result.test += session.end_step("test");
  }
  return result;
}

/// The mean of each figure, with its deviation over the folds.
Scores mean_over_folds(const std::vector<FoldResult>& folds) {
  if (folds.size() == 1) return folds[0].scores;
  Scores total{folds[0].scores.figures};
  for (const FoldResult& fold : folds) {
    total.tested += fold.scores.tested;
    total.warm += fold.scores.warm;
  }
  for (std::size_t at = 0; at < total.figures.size(); ++at) {
    std::vector<double> values;
    std::vector<double> warm;
    for (const FoldResult& fold : folds) {
      const Figure& figure = fold.scores.figures[at];
      if (figure.value) values.push_back(*figure.value);
      if (figure.warm) warm.push_back(*figure.warm);
    }
    total.figures[at] = {total.figures[at].name, mean(values),
                         summarize(values).value_or(Summary{}).deviation, mean(warm)};
  }
  return total;
}

/// Leaves out what each fold estimated for itself, so that the recipe gives these figures again.
/// Where each fold chose its own model, it is the first fold's.
Recipe common_recipe(const std::vector<FoldResult>& folds) {
  if (!folds[0].choice.empty()) return folds[0].recipe;
  Recipe common;
  for (const RecipeField& field : recipe_fields) {
    const auto value = field.print(folds[0].recipe);
    const auto agrees = [&](const FoldResult& fold) { return field.print(fold.recipe) == value; };
    if (value && std::all_of(folds.begin(), folds.end(), agrees)) field.set(common, *value);
  }
  return common;
}

Json describe_scores(const Scores& scores, const Options& options) {
  Json report;
  Json warm;
  Json deviation;
  for (const Figure& figure : scores.figures) {
    report[figure.name] = or_null(figure.value);
    warm[figure.name] = or_null(figure.warm);
    deviation[figure.name] = or_null(figure.deviation);
  }
  report[options.top ? "users" : "rows"] = scores.tested;
  warm["rows"] = scores.warm;
  if (!options.top) report["warm"] = warm;
  report["deviation"] = deviation;
  return report;
}

void print_figures(const Evaluation& result, const Scores& total, const Options& options) {
  Table table{Format::table,
              {{"metric"},
               {"value"},
               {options.folds ? "sd over folds" : "sd over users"},
               {"warm", !options.top}}};
  for (const auto& [name, value, deviation, warm] : total.figures) {
    table.row({name, cell_of(value), cell_of(deviation), cell_of(warm)});
  }
  table.row({options.top ? "users" : "rows",
             static_cast<std::int64_t>(total.tested),
             {},
             static_cast<std::int64_t>(total.warm)});
  table.finish();
  print("\n");
  const std::string& choice = result.folds[0].choice;
  print_report({{"recipe", flags_of(common_recipe(result.folds))},
                {options.folds ? "fold 1" : "choice", choice.empty() ? Json() : Json(choice)},
                {"seconds", fmt::format("read {:.2f}, fit {:.2f}, test {:.2f}", result.read,
                                        result.fit, result.test)}},
               Format::table);
}

}  // namespace

void run_evaluate(Session& session) {
  const Options& options = session.options();
  const Job job = options.top ? Job::recommend : Job::predict;
  TestBench bench{session};
  const Evaluation result = session.has_model() ? evaluate_saved(session, job, bench)
                                                : evaluate_splits(session, job, bench);
  bench.finish();
  const Scores total = mean_over_folds(result.folds);
  if (options.format == Format::table) {
    print_figures(result, total, options);
    return;
  }
  Json report = describe_scores(total, options);
  report["recipe"] = json_of(common_recipe(result.folds));
  if (!result.folds[0].choice.empty()) report["choice"] = result.folds[0].choice;
  report["seconds"] = {{"read", result.read}, {"fit", result.fit}, {"test", result.test}};
  if (options.folds && options.format == Format::json) {
    for (const FoldResult& fold : result.folds) {
      report["folds"].push_back(describe_scores(fold.scores, options));
      report["folds"].back()["recipe"] = json_of(fold.recipe);
    }
  }
  print_report(report, options.format);
}

}  // namespace nearkin::cli
