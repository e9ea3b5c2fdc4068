#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "nearkin/io/text.hpp"

namespace nearkin::detail {

/// What a column's name says that it holds.
enum class Role : std::uint8_t {
  none,
  user,
  item,
  rating,
  amount,  ///< How many or how much, as for events.
  time,
  other,  ///< Known to be none of these, such as a price.
};

struct ColumnMeaning {
  Role role = Role::none;
  /// Among columns of one role the highest wins: `movie_id`, then `movie`, then `movie_title`.
  int rank = 0;
};

/// Lower-case letters and digits only, so that "User ID", "user_id" and "userId" are one name.
[[nodiscard]] inline std::string plain_name(std::string_view name) {
  std::string plain;
  // RecBole adds a type, as in "user_id:token".
  for (const char c : name.substr(0, name.find(':'))) {
    const bool is_ascii = static_cast<unsigned char>(c) < 0x80;
    if (is_letter(c) || is_digit(c) || !is_ascii) plain += to_lower(c);
  }
  return plain;
}

[[nodiscard]] inline Role role_of_noun(std::string_view noun) {
  if (is_one_of(noun,
                {"user",   "customer", "cust",    "client",  "member",   "reviewer",  "rater",
                 "critic", "visitor",  "viewer",  "reader",  "listener", "buyer",     "shopper",
                 "player", "person",   "account", "profile", "student",  "subscriber"})) {
    return Role::user;
  }
  if (is_one_of(noun, {"item",  "movie",  "film", "product", "book",  "article", "song",
                       "track", "artist", "game", "video",   "anime", "joke",    "business",
                       "stock", "sku",    "asin", "isbn",    "album", "recipe",  "restaurant",
                       "place", "venue",  "app",  "course",  "show",  "content", "parentasin"})) {
    return Role::item;
  }
  return Role::none;
}

[[nodiscard]] inline ColumnMeaning meaning_of_id(std::string_view name) {
  const auto role_beside = [&](std::initializer_list<std::string_view> affixes) {
    Role role = Role::none;
    for (const std::string_view affix : affixes) {
      if (role == Role::none && name.ends_with(affix)) {
        role = role_of_noun(name.substr(0, name.size() - affix.size()));
      }
    }
    return role;
  };
  if (name == "uid") return {Role::user, 3};
  if (name == "iid") return {Role::item, 3};
  if (name == "title") return {Role::item, 1};
  const Role numbered = name.starts_with("id") ? role_of_noun(name.substr(2)) : Role::none;
  for (const ColumnMeaning meaning :
       {ColumnMeaning{numbered, 3},
        {role_beside({"id", "ids", "no", "nr", "number", "code", "key", "idx", "index"}), 3},
        {role_beside({"", "s"}), 2},
        {role_beside({"name", "title", "email"}), 1}}) {
    if (meaning.role != Role::none) return meaning;
  }
  return {};
}

[[nodiscard]] inline ColumnMeaning meaning_of(std::string_view header) {
  const std::string plain = plain_name(header);
  const std::string_view name = plain;
  const auto has = [&](std::initializer_list<std::string_view> parts) {
    return std::any_of(parts.begin(), parts.end(),
                       [&](std::string_view part) { return name.find(part) != name.npos; });
  };
  if (const ColumnMeaning id = meaning_of_id(name); id.role != Role::none) return id;
  if (is_one_of(name, {"rating", "ratings", "userrating", "myrating", "yourrating", "bookrating",
                       "movierating", "starrating", "ratingvalue", "reviewrating"})) {
    return {Role::rating, 3};
  }
  if (is_one_of(name, {"score", "stars", "star", "rate", "overall", "grade", "vote", "preference",
                       "reviewscore", "userscore"})) {
    return {Role::rating, 2};
  }
  // Such as "Rating (1-5)".
  const std::string_view unit_free = header.substr(0, header.find_first_of("(["));
  if (is_one_of(plain_name(unit_free), {"rating", "score", "stars"})) return {Role::rating, 1};
  if (is_one_of(name, {"quantity", "qty", "count", "plays", "playcount", "clicks", "views",
                       "purchases", "weight"})) {
    return {Role::amount, 2};
  }
  if (name == "value") return {Role::amount, 1};
  if (is_one_of(name, {"timestamp", "ts", "datetime", "unixtime", "unixreviewtime", "epoch",
                       "eventtime", "ratedat", "timestampms"})) {
    return {Role::time, 4};
  }
  if (is_one_of(name, {"date", "createdat", "invoicedate", "orderdate", "purchasedate", "eventdate",
                       "reviewdate", "ratingdate", "daterated", "purchasedat"})) {
    return {Role::time, 3};
  }
  if (is_one_of(name, {"time", "reviewtime", "created"})) return {Role::time, 2};
  if (name == "updatedat" || has({"timestamp"})) return {Role::time, 1};
  if (is_one_of(name, {"id", "index", "unnamed", "age", "day", "month", "week", "rank", "position",
                       "session", "order", "invoice", "event", "status"}) ||
      name.ends_with("id") || name.ends_with("type") ||
      has({"price", "cost", "year", "date", "category", "genre", "zip"})) {
    return {Role::other};
  }
  return {};
}

}  // namespace nearkin::detail
