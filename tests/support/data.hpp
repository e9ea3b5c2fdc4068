#pragma once

#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <optional>

#include "nearkin/io/read_ratings.hpp"
#include "support/catch.hpp"

namespace nearkin::test {

/// The folder of real data sets that NEARKIN_DATA names. When it is unset, says that the test is
/// skipped and gives nothing: `const auto folder = data_folder(); if (!folder) return;`.
inline std::optional<std::filesystem::path> data_folder() {
  const char* const folder = std::getenv("NEARKIN_DATA");  // NOLINT(concurrency-mt-unsafe)
  if (folder != nullptr && *folder != '\0') return folder;
  WARN("NEARKIN_DATA is not set, so this test on real data is skipped");
  return std::nullopt;
}

/// Two matrices of one shape, and their ids. An id of the test side alone has no training entry.
struct TrainAndTest {
  Ratings train;
  Ratings test;
  IdMap<> users;
  IdMap<> items;
};

/// Every fifth row of the file is a test row. Repeats merge on each side, after the cut.
inline TrainAndTest split_fifth(const std::filesystem::path& file,
                                const ReadOptions& options = {}) {
  const Records<> records = read_records(file, options);
  const auto side = [&](bool test) {
    const Rows rows = records.rows.select([&](std::size_t row) { return (row % 5 == 4) == test; });
    return merge(rows, records.merging).ratings;
  };
  return {side(false), side(true), records.users, records.items};
}

inline TrainAndTest split_files(const std::filesystem::path& train_file,
                                const std::filesystem::path& test_file,
                                const ReadOptions& options = {}) {
  Records<> train = read_records(train_file, options);
  Records<> test = read_records(test_file, options);
  share_ids(train, test);
  return {merge(train.rows, train.merging).ratings, merge(test.rows, test.merging).ratings,
          train.users, train.items};
}

}  // namespace nearkin::test
