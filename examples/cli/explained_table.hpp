#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "ids.hpp"
#include "table.hpp"

namespace nearkin::cli {

/// A table on standard output, whose rows come with their reasons under `--explain`.
class ExplainedTable {
 public:
  ExplainedTable(const Options& options, const Ids& items, std::vector<Heading> headings);

  /// Calls `explain()` for the row's `Reasons`, if they are wanted.
  template <class Explain>
  void row(std::initializer_list<Cell> cells, Explain explain) {
    explains_ ? add(cells, explain()) : table_.row(cells);
  }
  void finish() { table_.finish(); }

 private:
  void add(std::vector<Cell> cells, const Reasons<>& reasons);
  [[nodiscard]] Cell title(const Reasons<>& reasons, const Reason<>& part) const;
  [[nodiscard]] std::string as_lines(const Reasons<>& reasons) const;
  [[nodiscard]] std::string as_member(const Reasons<>& reasons) const;

  Format format_;
  bool explains_;
  const Ids* items_;
  Table table_;
};

}  // namespace nearkin::cli
