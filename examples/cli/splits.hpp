#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "nearkin/evaluation/split.hpp"
#include "session.hpp"

namespace nearkin::cli {

/// Rows to fit on and rows to test on.
struct Sides {
  Records<> train;
  Records<> test;
};

/// The source, cut as `--test`, `--folds`, `--holdout`, `--last` or `--after` says.
class Splitter {
 public:
  Splitter(const Session& session, std::uint64_t seed);

  [[nodiscard]] std::size_t size() const { return folds_ ? folds_->size() : 1; }
  /// Each fold can be taken once.
  [[nodiscard]] Sides take(std::size_t fold);

 private:
  [[nodiscard]] Ratings merge_pairs();
  [[nodiscard]] Sides sides_of(const Split& split) const;
  [[nodiscard]] Records<> with_rows(Rows rows) const;

  const Session* session_;
  Records<> source_;
  std::optional<Folds> folds_;
  std::optional<Sides> only_;
};

/// `--write-split`, for one fold.
void write_split(const Options& options, const Sides& sides, std::size_t fold);

}  // namespace nearkin::cli
