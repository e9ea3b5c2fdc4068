#include "splits.hpp"

#include <utility>

#include "files.hpp"
#include "nearkin/evaluation/time_split.hpp"
#include "nearkin/io/atomic_file.hpp"
#include "table.hpp"

namespace nearkin::cli {
namespace {

Rows rows_of(const Ratings& ratings) {
  const SparseRows& matrix = ratings.by_user();
  Rows rows{.users = ratings.users(),
            .items = ratings.items(),
            .item = matrix.indices,
            .value = matrix.values};
  rows.user.reserve(ratings.size());
  for (Index user = 0; user < rows.users; ++user) rows.user.resize(matrix.offsets[user + 1], user);
  return rows;
}

Cell epoch_seconds(Time time) {
  if (time == no_time) return {};
  if (time % detail::one_second == 0) return time / detail::one_second;
  return static_cast<double>(time) / detail::one_second;
}

void write_rows(const std::filesystem::path& path, const Records<>& records) {
  const Rows& rows = records.rows;
  const bool are_events = records.merging.feedback == Feedback::events;
  const bool has_values = !are_events || records.source.rating || records.source.grid ||
                          records.merging.weights != EventWeights::one;
  AtomicFile file{path};
  Table table{Format::csv,
              {{"user"},
               {"item"},
               {are_events ? "count" : "rating", has_values},
               {"timestamp", rows.has_times()}},
              [&](std::string_view bytes) { file.write(bytes); }};
  for (std::size_t row = 0; row < rows.size(); ++row) {
    table.row({records.users[rows.user[row]], records.items[rows.item[row]], rows.value[row],
               epoch_seconds(rows.has_times() ? rows.time[row] : no_time)});
  }
  table.finish();
  file.commit();
}

}  // namespace

Splitter::Splitter(const Session& session, std::uint64_t seed)
    : session_{&session}, source_{session.source_rows()} {
  const Options& options = session.options();
  if (options.folds) {
    folds_.emplace(merge_pairs(), FoldOptions{*options.folds, seed});
  } else if (options.holdout) {
    only_ = sides_of(holdout(merge_pairs(), {*options.holdout, seed}));
  } else if (options.test) {
    only_ = {with_rows(std::move(source_.rows)), session.read_rows(*options.test, options.read)};
  } else {
    RowSplit split =
        options.last
            ? split_last(source_.rows, {*options.last, seed})
            : split_after(source_.rows, parse_time(options.after.value(), options.read.dates));
    only_ = {with_rows(std::move(split.train)), with_rows(std::move(split.test))};
  }
  source_.rows = {};
}

Sides Splitter::take(std::size_t fold) {
  if (folds_) return sides_of((*folds_)[static_cast<std::int64_t>(fold)]);
  return std::move(only_).value();
}

/// A random split deals out pairs, so that none is on both sides. Events keep their totals and
/// hubs stay in, as only the training side may decide on those.
Ratings Splitter::merge_pairs() {
  const MergeOptions asked = source_.merging;
  source_.merging.max_degree = all;
  if (asked.feedback == Feedback::events) source_.merging.weights = EventWeights::raw;
  const Dataset<> data = session_->merge_rows(source_);
  source_ = {data.users(), data.items(), {}, asked, data.source()};
  return data.ratings();
}

Sides Splitter::sides_of(const Split& split) const {
  return {with_rows(rows_of(split.train)), with_rows(rows_of(split.test))};
}

Records<> Splitter::with_rows(Rows rows) const {
  return {source_.users, source_.items, std::move(rows), source_.merging, source_.source};
}

void write_split(const Options& options, const Sides& sides, std::size_t fold) {
  write_rows(split_file(options, "train", fold), sides.train);
  write_rows(split_file(options, "test", fold), sides.test);
}

}  // namespace nearkin::cli
