#pragma once

#include <string>

#include "nearkin/data/dataset.hpp"

namespace nearkin::test {

/// Every entry as "user:item=value", in the order of the ids and joined by spaces.
template <class UserId, class ItemId>
std::string entries(const Dataset<UserId, ItemId>& data) {
  std::string text;
  for (Index user = 0; user < data.users().size(); ++user) {
    const VectorView row = data.ratings().by_user()[user];
    for (std::size_t at = 0; at < row.size(); ++at) {
      text += detail::concat(text.empty() ? "" : " ", data.users()[user], ':',
                             data.items()[row.indices[at]], '=', row.values[at]);
    }
  }
  return text;
}

}  // namespace nearkin::test
