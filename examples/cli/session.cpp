#include "session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <utility>

#include "nearkin/io/archive.hpp"
#include "nearkin/io/id_list.hpp"
#include "nearkin/io/read_ratings.hpp"

namespace nearkin::cli {
namespace {

TextSource text_source(const std::string& path) {
  return path == "-" ? TextSource{std::cin} : TextSource{path};
}

}  // namespace

std::string counted(std::size_t count, std::string_view thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

Session::Session(Options options)
    : options_{std::move(options)},
      execution_{.threads = options_.threads, .simd = resolve(options_.simd)},
      has_model_{options_.source != "-" && is_archive(options_.source)} {
  options_.read.name = "standard input";
  if (tells_terminal() && !options_.quiet) execution_.progress = show_progress;
  if (options_.titles) titles_ = read_titles(text_source(*options_.titles), plain_reading());
}

void Session::note(std::string_view text) const {
  if (!options_.quiet) tell("nearkin: " + visible(text) + '\n');
}

void Session::remark(std::string_view text) const {
  if (!text.empty() && (options_.verbose || tells_terminal())) note(text);
}

double Session::end_step(std::string_view step) {
  const double seconds = stopwatch_.lap();
  if (options_.verbose) note(fmt::format("{}: {:.3f} s", step, seconds));
  return seconds;
}

Records<> Session::read_rows(const std::string& path, const ReadOptions& read) const {
  Records<> records = read_records(text_source(path), read, execution_);
  note_skipped(records.source);
  return records;
}

Records<> Session::source_rows() const {
  if (has_model_) {
    throw InvalidArgument{options_.source + " is a saved model, and this needs a ratings file"};
  }
  Records<> records = read_rows(options_.source, options_.read);
  if (!options_.drop_users) return records;
  std::vector<bool> is_dropped(records.users.size());
  for (const std::string& id : read_ids(*options_.drop_users, records.users)) {
    if (const Index user = records.users.find(id); user != unknown) is_dropped[user] = true;
  }
  const Rows& rows = records.rows;
  records.rows = rows.select([&](std::size_t row) { return !is_dropped[rows.user[row]]; });
  return records;
}

Dataset<> Session::merge_rows(const Records<>& records) const {
  Dataset<> data{records, execution_};
  const MergeReport& report = data.report();
  if (options_.command != Command::info || data.ratings().size() == 0) {
    if (report.returned > 0) {
      note(
          fmt::format("left out {} whose total is not positive", counted(report.returned, "pair")));
    }
    if (report.hub_entries > 0) {
      note(fmt::format("--max-degree left out {} and {}, with {}",
                       counted(report.hub_users, "user"), counted(report.hub_items, "item"),
                       counted(report.hub_entries, "rating")));
    }
    if (report.repeats > 0) remark("merged " + counted(report.repeats, "repeated row"));
  }
  if (data.ratings().size() == 0) throw DataError{records.source.name + ": every row was left out"};
  return data;
}

Records<> Session::read_pairs_file(const std::string& path, const Dataset<>& data) const {
  ReadOptions read = options_.read;
  read.grid = false;
  read.columns = options_.pairs_columns.value_or(read.columns);
  Records<> pairs = read_pairs(text_source(path), read, execution_);
  note_skipped(pairs.source);
  note_unknown(path, "unknown user", pairs.users.ids(), data.users());
  note_unknown(path, "unknown item", pairs.items.ids(), data.items());
  return pairs;
}

std::vector<std::string> Session::read_ids(const std::string& path, const IdMap<>& known) const {
  std::vector<std::string> ids = read_id_list(text_source(path), plain_reading());
  note_unknown(path, "unknown id", ids, known);
  return ids;
}

void Session::note_unknown(const std::string& path, std::string_view what,
                           const std::vector<std::string>& ids, const IdMap<>& known) const {
  const auto is_unknown = [&](const std::string& id) { return known.find(id) == unknown; };
  if (const auto first = std::find_if(ids.begin(), ids.end(), is_unknown); first != ids.end()) {
    const auto count = static_cast<std::size_t>(std::count_if(first, ids.end(), is_unknown));
    note(fmt::format("{} has {}, starting with {}", path, counted(count, what),
                     detail::quote(*first)));
  }
}

ReadOptions Session::plain_reading() const {
  return {.limits = options_.read.limits, .name = options_.read.name};
}

void Session::note_skipped(const FileReport& file) const {
  if (file.skipped() == 0 || options_.command == Command::info) return;
  note(fmt::format("{}: skipped {} with a missing id or rating", file.name,
                   counted(file.skipped(), "row")));
}

}  // namespace nearkin::cli
