#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "ids.hpp"
#include "table.hpp"

namespace nearkin::cli {

/// Writes rows, with their reasons under `--explain`.
class Explainer {
 public:
  Explainer(const Options& options, const Ids& items)
      : format_{options.format}, explains_{options.explain}, items_{&items} {}

  /// On standard output, with any further columns that the reasons need.
  [[nodiscard]] Table table(std::vector<Heading> headings) const;

  /// Calls `explain()` for the row's `Reasons`, if they are wanted.
  template <class Explain>
  void row(Table& table, std::initializer_list<Cell> cells, Explain explain) const {
    explains_ ? add(table, cells, explain()) : table.row(cells);
  }

 private:
  void add(Table& table, std::vector<Cell> cells, const Reasons<>& reasons) const;
  [[nodiscard]] Cell title(const Reasons<>& reasons, const Reason<>& part) const;
  [[nodiscard]] std::string as_lines(const Reasons<>& reasons) const;
  [[nodiscard]] std::string as_member(const Reasons<>& reasons) const;

  Format format_;
  bool explains_;
  const Ids* items_;
};

}  // namespace nearkin::cli
