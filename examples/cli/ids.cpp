#include "ids.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <tuple>

#include "nearkin/recommender/recipe_values.hpp"

namespace nearkin::cli {
namespace {

std::string lowered(std::string_view text) {
  std::string lower{text};
  std::transform(lower.begin(), lower.end(), lower.begin(), detail::to_lower);
  return lower;
}

/// In any order, so that "the matrix" finds "matrix, the (1999)".
bool has_every_word(std::string_view title, std::string_view words) {
  while (!words.empty()) {
    const std::string_view word = detail::take_while(words, [](char c) { return c != ' '; });
    if (title.find(word) == std::string_view::npos) return false;
    detail::take(words, " ");
  }
  return true;
}

/// How far lower-case text is from a name, if it is near enough to be meant for it.
std::optional<std::size_t> typing_distance(const std::string& typed, std::string_view name,
                                           bool is_title) {
  constexpr std::size_t longest_compared = 200;
  const std::string lower = lowered(name.substr(0, longest_compared));
  if (is_title && typed.size() >= 3 && has_every_word(lower, typed)) return 0;
  const std::size_t tolerance = std::min(typed.size() / 2 + 1, typed.size() / 4 + 2);
  std::size_t distance = tolerance + 1;
  if (lower.size() <= typed.size() + tolerance && typed.size() <= lower.size() + tolerance) {
    distance = edit_distance(typed, lower);
  }
  // People leave off the end of a title, such as its year.
  if (is_title && lower.size() > typed.size()) {
    distance = std::min(distance, edit_distance(typed, lower.substr(0, typed.size())));
  }
  return distance <= tolerance ? std::optional{distance} : std::nullopt;
}

}  // namespace

std::vector<std::string> split_list(std::string_view flag, const std::string& text) {
  const std::string line = text + '\n';
  detail::FieldReader reader{line, ","};
  std::vector<std::string> fields;
  while (reader.next()) {
    for (const detail::Field& field : reader.fields()) {
      if (!field.text.empty()) fields.emplace_back(field.text);
    }
  }
  detail::require(reader.fault() == detail::FieldReader::Fault::none, flag, detail::quote(text),
                  R"(a list such as A,B or "A, with a comma",B)");
  return fields;
}

Ids::Ids(const Session& session, const Dataset<>& data, Axis axis)
    : session_{&session},
      titles_{&session.titles()},
      map_{axis == Axis::users ? &data.users() : &data.items()},
      rows_{&data.ratings().by(axis)},
      axis_{axis} {}

Cell Ids::title(std::string_view id) const {
  const std::string_view found = has_titles() ? titles_->find(id) : "";
  return found.empty() ? Cell{} : Cell{found};
}

std::string Ids::known(const std::string& typed) const {
  if (const Given id = find(typed)) return *id;
  throw DataError{why_unknown(typed)};
}

std::string Ids::any(const std::string& typed) const {
  if (const Given id = find(typed)) return *id;
  session_->note(why_unknown(typed));
  return typed;
}

Filter<> Ids::filter() const {
  const Options& options = session_->options();
  Filter<> filter{.n = options.n, .include_seen = options.include_seen, .fill = options.fill};
  if (options.allow) filter.allow = session_->read_ids(*options.allow, *map_);
  if (options.deny) filter.deny = session_->read_ids(*options.deny, *map_);
  return filter;
}

Given Ids::find(const std::string& typed) const {
  if (map_->find(typed) != unknown) return typed;
  // An id that has a title and no ratings is not the title of something else.
  if (!has_titles() || typed.empty() || !titles_->find(typed).empty()) return {};
  const std::string lower = lowered(typed);
  std::vector<std::string> ids;
  for (const std::string& id : map_->ids()) {
    if (lowered(titles_->find(id)) == lower) ids.push_back(id);
  }
  if (ids.size() <= 1) return ids.empty() ? Given{} : ids[0];
  throw DataError{fmt::format("{} is the title of {} items, such as {} and {}; give the id",
                              detail::quote(typed), ids.size(), detail::quote(ids[0]),
                              detail::quote(ids[1]))};
}

std::string Ids::why_unknown(const std::string& typed) const {
  if (map_->empty()) return "the model was saved without histories, so it knows no user";
  if (has_titles() && !titles_->find(typed).empty()) return describe(typed) + " has no ratings";
  const std::string lower = lowered(typed);
  // By distance, and then the most rated first.
  std::vector<std::tuple<std::size_t, std::int64_t, Index>> near;
  for (Index index = 0; index < map_->size(); ++index) {
    const std::string& id = (*map_)[index];
    auto distance = typing_distance(lower, id, false);
    if (!distance && has_titles()) distance = typing_distance(lower, titles_->find(id), true);
    if (distance)
      near.emplace_back(*distance, -static_cast<std::int64_t>(rows_->degree(index)), index);
  }
  std::sort(near.begin(), near.end());
  constexpr std::size_t most_offered = 3;
  std::vector<std::string> offers;
  for (const auto& [distance, popularity, index] : near) {
    if (offers.size() == most_offered || distance > std::get<0>(near[0])) break;
    offers.push_back(describe((*map_)[index]));
  }
  const std::string message = fmt::format("there is no {} {}", noun(axis_), detail::quote(typed));
  if (offers.empty()) return message + "; the ids look like " + describe((*map_)[0]);
  return fmt::format("{}. Did you mean {}?", message, fmt::join(offers, " or "));
}

std::string Ids::describe(const std::string& id) const {
  const std::string_view found = has_titles() ? titles_->find(id) : "";
  return detail::quote(id) + (found.empty() ? "" : fmt::format(" ({})", found));
}

Guest<> guest_of(const Session& session, const Dataset<>& data) {
  const Options& options = session.options();
  const Ids items{session, data, Axis::items};
  Guest<> guest;
  if (options.user) guest.user = Ids{session, data, Axis::users}.any(*options.user);
  const std::string cart = options.items.value_or("");
  for (const std::string& item :
       items.find(cart) ? std::vector{cart} : split_list("--items", cart)) {
    guest.items.push_back(items.any(item));
  }
  for (const std::string& rating : split_list("--ratings", options.ratings.value_or(""))) {
    const std::size_t equals = rating.rfind('=');
    const auto value = detail::parse_exactly<double>(detail::trim(rating.substr(equals + 1)));
    detail::require(equals != std::string::npos && value, "a part of --ratings",
                    detail::quote(rating),
                    R"(ITEM=RATING, such as 42=4.5 or "A, with a comma=4.5")");
    guest.ratings.emplace_back(items.any(std::string{detail::trim(rating.substr(0, equals))}),
                               *value);
  }
  return guest;
}

}  // namespace nearkin::cli
