#include <string>
#include <vector>

#include "ids.hpp"
#include "models.hpp"
#include "report.hpp"

namespace nearkin::cli {
namespace {

Json describe_correlation(const std::optional<Correlation>& found) {
  if (!found) return {};
  return {{"coefficient", found->coefficient}, {"p_value", or_null(found->p_value)}};
}

Json describe_statistics(const PairReport& pair) {
  Json line;
  if (pair.line) {
    line = {{"slope", pair.line->slope},
            {"intercept", pair.line->intercept},
            {"r_squared", or_null(pair.line->r_squared)}};
  }
  return {{"mean_a", or_null(pair.mean_a)},
          {"mean_b", or_null(pair.mean_b)},
          {"covariance", or_null(pair.covariance)},
          {"pearson", describe_correlation(pair.pearson)},
          {"spearman", describe_correlation(pair.spearman)},
          {"line", line}};
}

void print_measures(const PairReport& pair, Format format) {
  Table table{format,
              {{"measure"}, {"similarity"}, {"distance"}, {"overlap", format == Format::csv}}};
  for (const auto& [measure, similarity, distance] : pair.measures) {
    table.row({name(measure), similarity, cell_of(distance), pair.overlap});
  }
  table.finish();
}

}  // namespace

void run_compare(Session& session) {
  const Options& options = session.options();
  const Axis axis = options.users ? Axis::users : Axis::items;
  const std::string flag = detail::concat("--", noun(axis), 's');
  const std::string& typed = (options.users ? options.users : options.items).value();
  const std::vector<std::string> both = split_list(flag, typed);
  detail::require(both.size() == 2, flag, detail::quote(typed), "two ids, such as A,B");

  const OpenSource source{session, {}};
  if (source.data().users().empty()) {
    throw InvalidArgument{"the model was saved without histories, so it has no ratings to compare"};
  }
  const Ids ids{session, source.data(), axis};
  const std::string a = ids.known(both[0]);
  const std::string b = ids.known(both[1]);
  const PairReport pair =
      options.users ? compare_users(source.data(), a, b, options.recipe, session.execution())
                    : compare_items(source.data(), a, b, options.recipe, session.execution());
  Json report{{"a", a}, {"b", b}, {"overlap", pair.overlap}};
  if (options.format == Format::json) {
    for (const auto& [measure, similarity, distance] : pair.measures) {
      report["measures"][std::string{name(measure)}] = {{"similarity", similarity},
                                                        {"distance", or_null(distance)}};
    }
    report["statistics"] = describe_statistics(pair);
    print_report(report, options.format);
    return;
  }
  print_measures(pair, options.format);
  if (options.format == Format::csv) return;
  report["a"] = ids.describe(a);
  report["b"] = ids.describe(b);
  report.update(describe_statistics(pair));
  print(detail::concat("\nOver the ", noun(other(axis)), "s that the two share:\n"));
  print_report(report, options.format);
}

}  // namespace nearkin::cli
