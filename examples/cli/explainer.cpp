#include "explainer.hpp"

#include <fmt/core.h>

#include <utility>

namespace nearkin::cli {
namespace {

const std::vector<Reason<>>& parts_of(const Reasons<>& reasons) {
  return reasons.items.empty() ? reasons.users : reasons.items;
}

}  // namespace

Table Explainer::table(std::vector<Heading> headings) const {
  for (const char* name : {"base", "clipping", "neighbor", "similarity", "rating", "amount"}) {
    if (explains_ && format_ == Format::csv) headings.push_back({name});
  }
  return {format_, std::move(headings)};
}

void Explainer::add(Table& table, std::vector<Cell> cells, const Reasons<>& reasons) const {
  if (format_ != Format::csv) {
    table.row(cells, format_ == Format::json ? as_member(reasons) : as_lines(reasons));
    return;
  }
  cells.insert(cells.end(), {reasons.base, reasons.clipping, {}, {}, {}, {}});
  if (parts_of(reasons).empty()) table.row(cells);
  for (const Reason<>& part : parts_of(reasons)) {
    cells.resize(cells.size() - 4);
    cells.insert(cells.end(), {part.neighbor, part.similarity, part.rating, part.amount});
    table.row(cells);
  }
}

Cell Explainer::title(const Reasons<>& reasons, const Reason<>& part) const {
  return reasons.items.empty() ? Cell{} : items_->title(part.neighbor);
}

std::string Explainer::as_lines(const Reasons<>& reasons) const {
  constexpr std::size_t most_shown = 5;
  const std::vector<Reason<>>& parts = parts_of(reasons);
  std::string lines;
  const auto add_line = [&](double amount, const std::string& why) {
    lines += fmt::format("  {:+9.4f}  {}\n", amount, visible(why));
  };
  if (reasons.base != 0) add_line(reasons.base, "before any neighbor");
  double rest = 0;
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const Reason<>& part = parts[at];
    if (at >= most_shown) {
      rest += part.amount;
      continue;
    }
    std::string why = fmt::format("{} {}", reasons.items.empty() ? "user" : "item", part.neighbor);
    const Cell name = title(reasons, part);
    if (const auto* text = std::get_if<std::string_view>(&name)) why += fmt::format(", {}", *text);
    add_line(part.amount, fmt::format("{}: rating {:.4g}, similarity {:.3g}", why, part.rating,
                                      part.similarity));
  }
  if (parts.size() > most_shown) {
    add_line(rest, counted(parts.size() - most_shown, "more neighbor"));
  }
  if (reasons.clipping != 0) add_line(reasons.clipping, "to stay within the scale");
  return lines;
}

std::string Explainer::as_member(const Reasons<>& reasons) const {
  std::string json;
  const auto add_value = [&](std::string_view before, const Cell& value) {
    json += before;
    append_cell(json, value, Format::json);
  };
  add_value(R"(, "explanation": {"base": )", reasons.base);
  add_value(R"(, "clipping": )", reasons.clipping);
  json += R"(, "parts": [)";
  for (const Reason<>& part : parts_of(reasons)) {
    if (!json.ends_with('[')) json += ", ";
    add_value(R"({"neighbor": )", part.neighbor);
    add_value(R"(, "similarity": )", part.similarity);
    add_value(R"(, "rating": )", part.rating);
    add_value(R"(, "amount": )", part.amount);
    if (items_->has_titles()) add_value(R"(, "title": )", title(reasons, part));
    json += '}';
  }
  return json + "]}";
}

}  // namespace nearkin::cli
