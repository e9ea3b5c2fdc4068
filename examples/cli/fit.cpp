#include <fmt/core.h>

#include "models.hpp"
#include "nearkin/recommender/recipe_text.hpp"
#include "recipes.hpp"

namespace nearkin::cli {

void run_fit(Session& session) {
  const Options& options = session.options();
  const Recipes recipes = asked_recipes(session);
  const Dataset<> data = session.source_data();
  const double read = session.end_step("read");
  const Recommender<> model = fit_on(session, data, recipes, options.jobs);
  const double fit = session.end_step("fit");
  model.save(options.output.value(), {.histories = !options.no_histories});
  const double write = session.end_step("write");

  if (options.format != Format::table) {
    Json report{{"recipe", json_of(model.recipe())},
                {"seconds", {{"read", read}, {"fit", fit}, {"write", write}}}};
    if (!model.choice().empty()) report["choice"] = model.choice();
    print_report(report, options.format);
    return;
  }
  // All but the recipe is a comment, so that --recipe takes this output back.
  std::string text = to_string(model.recipe()) + '\n';
  if (!model.choice().empty()) text += "# For recommend, it " + model.choice() + ".\n";
  const DataSummary& summary = model.summary();
  print(text + fmt::format("# Saved {}, from {}, {} and {}.\n"
                           "# Seconds: read {:.2f}, fit {:.2f}, write {:.2f}.\n",
                           visible(*options.output), counted(summary.users, "user"),
                           counted(summary.items, "item"), counted(summary.ratings, "rating"), read,
                           fit, write));
}

}  // namespace nearkin::cli
