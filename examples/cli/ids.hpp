#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "nearkin/recommender/id_queries.hpp"
#include "session.hpp"
#include "table.hpp"

namespace nearkin::cli {

/// The fields of "A,B", which may be quoted as in CSV.
[[nodiscard]] std::vector<std::string> split_list(std::string_view flag, const std::string& text);

/// The users, or the items, as a person types them.
class Ids {
 public:
  Ids(const Session& session, const Dataset<>& data, Axis axis);

  [[nodiscard]] const IdMap<>& map() const { return *map_; }
  [[nodiscard]] bool has_titles() const {
    return axis_ == Axis::items && session_->options().titles;
  }
  /// Nothing if the id has no title.
  [[nodiscard]] Cell title(std::string_view id) const;
  /// The id in quotes, and its title.
  [[nodiscard]] std::string describe(const std::string& id) const;

  /// The id that `typed` is, or is the title of.
  [[nodiscard]] Given find(const std::string& typed) const;
  /// The same, but it throws `DataError`, with the nearest ids, if there is none.
  [[nodiscard]] std::string known(const std::string& typed) const;
  /// The same, but an unknown id is only noted, as there is an answer for it too.
  [[nodiscard]] std::string any(const std::string& typed) const;

  /// `-n`, and `--allow` and `--deny` as lists of these ids.
  [[nodiscard]] Filter<> filter() const;

 private:
  [[nodiscard]] std::string why_unknown(const std::string& typed) const;

  const Session* session_;
  const Titles* titles_;
  const IdMap<>* map_;
  const SparseRows* rows_;
  Axis axis_;
};

/// `--user`, `--items` and `--ratings`.
[[nodiscard]] Guest<> guest_of(const Session& session, const Dataset<>& data);

}  // namespace nearkin::cli
