#include "command_flags.hpp"

#include <array>

namespace nearkin::cli {
namespace {

void add_guest_ratings(const Flags& flags, Options& options) {
  flags.text("--ratings", "A=5,B=3", options.ratings,
             "A new user's ratings; or, with --user, that user's newest");
}

void add_list_flags(const Flags& flags, Options& options) {
  flags.count("-n", options.n, "The length of a list, or all (10)");
  flags.text("--allow", "FILE", options.allow, "List only these ids, one a line");
  flags.text("--deny", "FILE", options.deny, "Never list these ids");
}

void add_ranking_flags(const Flags& flags, Options& options) {
  flags.toggle("--include-seen", options.include_seen, "Let a user's own items be recommended");
  flags.toggle("--fill", options.fill, "Fill a short list with popular items, marked as such");
}

void add_model_file_flags(const Flags& flags, Options& options, const std::string& help) {
  flags.text("-o,--output", "MODEL", options.output, help);
  flags.add("--for", "JOB,...",
            "Any of predict, recommend and similar; all that can be, by default",
            [&](const std::string& flag, const std::string& text) {
              for (const std::string& job : CLI::detail::split(text, ',')) {
                options.jobs.push_back(from_name<Job>(detail::trim(job), flag));
              }
            });
  flags.toggle("--no-histories", options.no_histories,
               "Save nothing about any user. The model then answers --items and --ratings");
}

void add_top_flags(const Flags& flags, Options& options) {
  flags.count("--top", options.top, "Score lists of this length, in place of predicted ratings");
  flags.number<double>("--relevant", "R", options.relevant,
                       "The least rating of a test item that counts as a hit");
}

void add_predict_flags(const Flags& flags, Options& options) {
  flags.text("--user", "U", options.user, "The user");
  flags.text("--item", "I", options.item, "The item");
  add_guest_ratings(flags, options);
  flags.text("--pairs", "FILE", options.pairs, "A user and an item a row, read as SOURCE is");
  flags.text("--pairs-columns", "U,I", options.pairs_columns,
             "Its columns, where --columns does not fit it");
  flags.toggle("--explain", options.explain, "Show the neighbors behind each prediction");
}

void add_recommend_flags(const Flags& flags, Options& options) {
  flags.text("--user", "U", options.user, "The user");
  flags.text("--items", "A,B", options.items, "A cart; or, with --user, that user's newest items");
  add_guest_ratings(flags, options);
  flags.toggle("--all", options.everyone, "A list for every user");
  add_list_flags(flags, options);
  add_ranking_flags(flags, options);
  flags.toggle("--explain", options.explain, "Show the neighbors behind each score");
}

void add_similar_flags(const Flags& flags, Options& options) {
  flags.text("--item", "I", options.item, "The items most like this one");
  flags.text("--user", "U", options.user, "The users most like this one");
  flags.toggle("--all", options.everyone,
               "A list for every item; or user, if the model is user-knn");
  flags.choice("--of", {"users", "items"}, Axis::users, options.of, "Which of the two --all lists");
  add_list_flags(flags, options);
}

void add_compare_flags(const Flags& flags, Options& options) {
  flags.text("--users", "A,B", options.users, "Two users");
  flags.text("--items", "A,B", options.items, "Two items");
  for (const char* name :
       {"p", "over", "distance-weight", "weighting", "alpha", "beta", "rank", "ridge"}) {
    flags.field(recipe_field(name), options.recipe);
  }
  flags.add_switch("--textbook", "Changes nothing, as the values always are", [] {});
}

void add_fit_flags(const Flags& flags, Options& options) {
  add_model_file_flags(flags, options, "Where to save the model");
}

void add_evaluate_flags(const Flags& flags, Options& options) {
  flags.text("--test", "FILE", options.test, "Test on this file, read as SOURCE is");
  flags.number<std::int64_t>("--folds", "N", options.folds, "Cross-validate on N random folds");
  flags.number<double>("--holdout", "F", options.holdout, "Test on a random share, such as 0.2");
  flags.count("--last", options.last, "Test on each user's latest N rows");
  flags.text("--after", "TIME", options.after,
             "Test on this time and later: a date in UTC, such as 2024-03-05, or epoch seconds");
  add_top_flags(flags, options);
  add_ranking_flags(flags, options);
  flags.text("--write-split", "DIR", options.write_split, "Write train.csv and test.csv here");
  flags.text("--predictions", "FILE", options.predictions, "Write each prediction or list as CSV");
}

void add_tune_flags(const Flags& flags, Options& options) {
  add_top_flags(flags, options);
  flags.number<double>("--seconds", "S", options.seconds, "Stop trying recipes after this long");
  add_model_file_flags(flags, options, "Refit the winner on all the ratings, and save it");
  flags.text("--plot", "FILE.svg", options.plot, "Draw the score against k for each measure");
}

constexpr auto every_command = std::to_array<CommandHelp>({
    {Command::info, "info", "Show how a file is understood, or what a model holds",
     "  nearkin info ratings.csv\n"
     "  zcat sales.csv.gz | nearkin info - --columns customer,sku,quantity --implicit",
     [](const Flags&, Options&) {}},
    {Command::predict, "predict", "Predict the rating that a user would give an item",
     "  nearkin predict ratings.csv --user ann --item 42 --explain\n"
     "  nearkin predict ratings.csv --ratings 17=5,23=1 --item 42\n"
     "  nearkin predict shop.nearkin --pairs pairs.csv --csv",
     add_predict_flags},
    {Command::recommend, "recommend", "List the best items for a user, a cart or everyone",
     "  nearkin recommend ratings.csv --user ann --titles titles.csv --explain\n"
     "  nearkin recommend shop.nearkin --items 17,23 --allow in-stock.txt\n"
     "  nearkin recommend shop.nearkin --all -n 20 --csv > lists.csv",
     add_recommend_flags},
    {Command::similar, "similar", "List the nearest items to an item, or users to a user",
     "  nearkin similar ratings.csv --titles titles.csv --item 'Toy Story (1995)'\n"
     "  nearkin similar ratings.csv --user ann --similarity pearson\n"
     "  nearkin similar ratings.csv --all -n 100 --csv > neighbors.csv",
     add_similar_flags},
    {Command::compare, "compare", "Show every measure's textbook value for two users or items",
     "  nearkin compare ratings.csv --users ann,bob\n"
     "  nearkin compare ratings.csv --items 17,23 --json",
     add_compare_flags},
    {Command::fit, "fit", "Fit a model and save it, to answer from later",
     "  nearkin fit ratings.csv -o shop.nearkin > shop.recipe\n"
     "  nearkin fit newer.csv -o shop.nearkin --recipe shop.recipe\n"
     "  nearkin fit sales.csv --implicit -o carts.nearkin --for recommend --no-histories",
     add_fit_flags},
    {Command::evaluate, "evaluate", "Measure a recipe's accuracy on rows that it has not seen",
     "  nearkin evaluate ratings.csv --folds 5 --model user-knn --similarity pearson\n"
     "  nearkin evaluate ratings.csv --holdout 0.2 --top 10 --relevant 4\n"
     "  nearkin evaluate sales.csv --implicit --after 2024-06-01 --top 20",
     add_evaluate_flags},
    {Command::tune, "tune", "Try many recipes and rank them. A recipe flag holds its field fixed",
     "  nearkin tune ratings.csv -o best.nearkin --plot curves.svg\n"
     "  nearkin tune ratings.csv --top 10 --seconds 30",
     add_tune_flags},
});

}  // namespace

std::span<const CommandHelp> command_help() { return every_command; }

}  // namespace nearkin::cli
