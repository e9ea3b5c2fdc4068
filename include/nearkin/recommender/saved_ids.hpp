#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "nearkin/data/id_map.hpp"
#include "nearkin/recommender/recipe_values.hpp"

// A model file holds every id as text. Text is ordered by length and then bytes, which is also the
// order of whole numbers; so a model that was fitted on a file of numbers loads with integer ids,
// and the other way around.

namespace nearkin::detail {

[[nodiscard]] inline const std::vector<std::string>& ids_as_text(const IdMap<std::string>& map) {
  return map.ids();
}

template <IntegerId Id>
[[nodiscard]] std::vector<std::string> ids_as_text(const IdMap<Id>& map) {
  std::vector<std::string> texts;
  texts.reserve(map.size());
  for (const Id id : map.ids()) texts.push_back(concat(id));
  return texts;
}

/// May leave `texts` empty. Throws `DataError`, about the file `name`, unless `Id` holds every id
/// exactly and in its order.
template <Identifier Id>
[[nodiscard]] IdMap<Id> ids_from_text(std::vector<std::string>& texts, Axis axis,
                                      std::string_view name) {
  try {
    if constexpr (IntegerId<Id>) {
      std::vector<Id> ids;
      ids.reserve(texts.size());
      for (const std::string& text : texts) {
        const std::optional<Id> id = parse_integer<Id>(text);
        if (!id || concat(*id) != text) throw DataError{quote(text) + " is no such integer"};
        ids.push_back(*id);
      }
      return IdMap<Id>{std::move(ids)};
    } else {
      return IdMap<Id>{std::move(texts)};
    }
  } catch (const DataError& error) {
    throw DataError{concat("the ", noun(axis), " ids of ", name, " do not fit this id type, as ",
                           error.what(), "; load it with the type that it was fitted with")};
  }
}

}  // namespace nearkin::detail
