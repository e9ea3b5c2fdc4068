#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "models.hpp"
#include "recipes.hpp"

namespace nearkin::cli {
namespace {

Json describe_column(const Column& column, Format format) {
  if (!column) return {};
  if (format != Format::table) {
    return {{"number", column.number}, {"name", column.name.empty() ? Json() : Json(column.name)}};
  }
  return fmt::format("column {}{}{}", column.number, column.name.empty() ? "" : ", ", column.name);
}

std::string describe_separator(const std::string& separator) {
  if (separator == "\t") return "tab";
  return separator == " " ? "space" : separator;
}

/// A table leaves out what is as usual; a script gets every name every time.
template <class Value>
Json if_notable(const Value& value, Format format) {
  return format == Format::table && value == Value{} ? Json() : Json(value);
}

Json describe_data(const DataSummary& summary, const Ratings& ratings) {
  const bool has_range = ratings.size() > 0;
  // Through their shortest digits, so that the float 4.1 does not show as 4.0999999.
  const auto digits = [&](float value) {
    return has_range ? Json::parse(detail::concat(value)) : Json();
  };
  return {{"users", summary.users},
          {"items", summary.items},
          {"ratings", summary.ratings},
          {"mean", summary.mean},
          {"repeats", summary.repeats},
          {"skipped", summary.skipped},
          {"feedback", ratings.feedback() == Feedback::events ? "events" : "ratings"},
          {"lowest", digits(ratings.range().low)},
          {"highest", digits(ratings.range().high)}};
}

Json describe_file(const Dataset<>& data, Format format) {
  const FileReport& file = data.source();
  const MergeReport& merged = data.report();
  std::vector<std::string> unused;
  unused.reserve(file.unused.size());
  for (const Column& column : file.unused) {
    unused.push_back(column.name.empty() ? detail::concat(column.number) : column.name);
  }
  Json report = describe_data(summary_of(data), data.ratings());
  report.update(
      Json{{"missing_ids", if_notable(file.missing_ids, format)},
           {"missing_ratings", if_notable(file.missing_ratings, format)},
           {"returned", if_notable(merged.returned, format)},
           {"hub_users", if_notable(merged.hub_users, format)},
           {"hub_items", if_notable(merged.hub_items, format)},
           {"hub_entries", if_notable(merged.hub_entries, format)},
           {"repeated_headers", if_notable(file.repeated_headers, format)},
           {"separator", describe_separator(file.separator)},
           {"decimal", file.decimal_comma ? "comma" : "point"},
           {"grid", if_notable(file.grid, format)},
           {"header_line", if_notable(file.header_line, format)},
           {"first_line", file.first_line},
           {"user", describe_column(file.user, format)},
           {"item", describe_column(file.item, format)},
           {"rating", describe_column(file.rating, format)},
           {"time", describe_column(file.time, format)},
           {"time_note", file.time_note.empty() ? Json() : Json(with_flags(file.time_note))},
           {"unused", format == Format::json
                          ? Json(unused)
                          : if_notable(fmt::format("{}", fmt::join(unused, ", ")), format)}});
  return report;
}

Json describe_model(const Recommender<>& model, Format format) {
  Json report = describe_data(model.summary(), model.data().ratings());
  report["histories"] = !model.data().users().empty();
  if (!model.choice().empty()) report["choice"] = model.choice();
  const Recipes recipes = model.recipe();
  if (format != Format::table) {
    report["recipe"] = json_of(recipes);
    return report;
  }
  for (const Job job : every_job) {
    if (const auto& recipe = recipes[job]) report[std::string{name(job)}] = flags_of(*recipe);
  }
  return report;
}

}  // namespace

void run_info(Session& session) {
  const Format format = session.options().format;
  const auto model = session.has_model() ? std::optional{load_source(session)} : std::nullopt;
  const Dataset<> data = model ? model->data() : session.source_data();
  session.end_step("read");
  Json report = model ? describe_model(*model, format) : describe_file(data, format);
  if (session.options().titles) {
    const std::vector<std::string>& items = data.items().ids();
    report["titled_items"] = std::count_if(items.begin(), items.end(), [&](const std::string& id) {
      return !session.titles().find(id).empty();
    });
  }
  print_report(report, format);
}

}  // namespace nearkin::cli
