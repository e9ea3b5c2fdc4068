#include "models.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "recipes.hpp"

namespace nearkin::cli {
namespace {

Recipes read_recipe_file(const std::string& path) {
  if (is_archive(path)) return Recommender<>::load(path).recipe();
  constexpr std::size_t most_bytes = std::size_t{4} << 20U;
  std::string text(most_bytes, '\0');
  text.resize(detail::InputFile{path == "-" ? "/dev/stdin" : path}.read(text.data(), text.size()));
  try {
    if (text.size() == most_bytes) throw InvalidArgument{"it is too long to be a recipe"};
    if (text.find('\0') != std::string::npos) throw InvalidArgument{"it is not UTF-8 text"};
    return recipes_from(text);
  } catch (const InvalidArgument& error) {
    throw DataError{path + ": " + error.what()};
  }
}

[[noreturn]] void refuse_change(const Options& options, std::string_view flag) {
  throw InvalidArgument{
      fmt::format("{} would change the fit, and {} is a saved model; give it to nearkin fit, with "
                  "the ratings",
                  flag, options.source)};
}

void refuse_reading_flags(const Options& options, Feedback feedback) {
  const ReadOptions& read = options.read;
  const MergeOptions& merging = read.merging;
  const bool reads_no_rows = !options.pairs && !options.test;
  const std::initializer_list<std::pair<const char*, bool>> flags{
      {"--implicit", merging.feedback == Feedback::events && feedback != Feedback::events},
      {"--weights", merging.weights != EventWeights::one},
      {"--repeats", merging.repeats.has_value()},
      {"--max-degree", merging.max_degree != all},
      {"--drop-users", options.drop_users.has_value()},
      {"--columns", reads_no_rows && !read.columns.empty()},
      {"--missing", reads_no_rows && read.missing != Missing::refuse},
      {"--grid", reads_no_rows && read.grid},
      {"--separator", reads_no_rows && !read.separator.empty()},
      {"--header", reads_no_rows && read.header.has_value()},
      {"--decimal", reads_no_rows && read.decimal != Decimal::detect},
      {"--dates", reads_no_rows && read.dates != DateOrder::detect}};
  for (const auto& [flag, is_refused] : flags) {
    if (is_refused) refuse_change(options, flag);
  }
}

}  // namespace

Recipes asked_recipes(const Session& session) {
  const Options& options = session.options();
  Recipe flags = options.recipe;
  // A textbook's table sets the baseline beside its neighbor models, under one set of flags.
  if (flags.textbook && flags.model == ModelKind::baseline && flags.k) {
    session.note("the baseline has no neighbors, so -k changes nothing");
    flags.k.reset();
  }
  if (!options.recipe_file) return Recipes{flags};
  return overlay(read_recipe_file(*options.recipe_file), flags);
}

Recommender<> fit_on(const Session& session, const Dataset<>& data, const Recipes& recipes,
                     std::vector<Job> jobs) {
  return {data, recipes, {std::move(jobs), session.options().limits, session.execution()}};
}

Recommender<> load_source(const Session& session, std::optional<Job> job) {
  const Options& options = session.options();
  Recommender<> model = Recommender<>::load(options.source, session.execution(), options.limits);
  refuse_reading_flags(options, model.data().ratings().feedback());
  if (!job) return model;
  const Recipe& fitted = model.models()[*job].recipe();
  Recipe asked = asked_recipes(session)[*job].value_or(Recipe{});
  const bool was_chosen = job == Job::recommend && !model.choice().empty();
  if (!fitted.seed && !was_chosen) asked.seed.reset();
  for (const RecipeField& field : recipe_fields) {
    const auto value = field.print(asked);
    if (!value || value == field.print(fitted)) continue;
    Recipe change;
    field.set(change, *value);
    refuse_change(options, value == "false" ? "--recipe" : flags_of(change));
  }
  return model;
}

OpenSource::OpenSource(Session& session, std::optional<Job> job)
    : session_{&session},
      job_{job},
      saved_{session.has_model() ? std::optional{load_source(session, job)} : std::nullopt},
      recipes_{saved_ ? saved_->recipe() : asked_recipes(session)},
      data_{saved_ ? saved_->data() : session.source_data()} {
  const std::vector<std::string>& items = data_.items().ids();
  const auto has_title = [&](const std::string& id) { return !session.titles().find(id).empty(); };
  if (session.options().titles && std::none_of(items.begin(), items.end(), has_title)) {
    session.note(*session.options().titles + " has no title for any of these items");
  }
  session.end_step("read");
}

Recommender<> OpenSource::model() const {
  const Job job = job_.value();
  Recommender<> model = saved_ ? *saved_ : fit_on(*session_, data_, recipes_, {job});
  if (!saved_) {
    session_->end_step("fit");
    session_->remark(model.choice());
  }
  if (session_->options().verbose) session_->note(flags_of(model.models()[job].recipe()));
  return model;
}

}  // namespace nearkin::cli
