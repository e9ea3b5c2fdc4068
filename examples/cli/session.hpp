#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "console.hpp"
#include "nearkin/data/dataset.hpp"
#include "nearkin/io/titles.hpp"
#include "options.hpp"

namespace nearkin::cli {

/// One run of a command: its options, the files that they name, and its notes on standard error.
class Session {
 public:
  explicit Session(Options options);

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const Execution& execution() const { return execution_; }
  [[nodiscard]] const Titles& titles() const { return titles_; }
  /// Whether the source is a saved model.
  [[nodiscard]] bool has_model() const { return has_model_; }

  /// Something that changes the answer, such as an unknown id.
  void note(std::string_view text) const;
  /// Something for a person who is watching.
  void remark(std::string_view text) const;
  /// The seconds since the last step ended.
  double end_step(std::string_view step);

  /// The rows of any ratings file.
  [[nodiscard]] Records<> read_rows(const std::string& path, const ReadOptions& read) const;
  [[nodiscard]] Dataset<> merge_rows(const Records<>& records) const;
  /// Less those of `--drop-users`. Throws `InvalidArgument` if the source is a model.
  [[nodiscard]] Records<> source_rows() const;
  [[nodiscard]] Dataset<> source_data() const { return merge_rows(source_rows()); }

  // These note the ids that the data lack.
  [[nodiscard]] Records<> read_pairs_file(const std::string& path, const Dataset<>& data) const;
  [[nodiscard]] std::vector<std::string> read_ids(const std::string& path,
                                                  const IdMap<>& known) const;

 private:
  /// For a file that is not a table of ratings.
  [[nodiscard]] ReadOptions plain_reading() const;
  void note_skipped(const FileReport& file) const;
  void note_unknown(const std::string& path, std::string_view what,
                    const std::vector<std::string>& ids, const IdMap<>& known) const;

  Options options_;
  Execution execution_;
  Titles titles_;
  bool has_model_;
  Stopwatch stopwatch_;
};

/// Such as "1 row" or "3 rows".
[[nodiscard]] std::string counted(std::size_t count, std::string_view thing);

// The commands.
void run_info(Session& session);
void run_predict(Session& session);
void run_recommend(Session& session);
void run_similar(Session& session);
void run_compare(Session& session);
void run_fit(Session& session);
void run_evaluate(Session& session);
void run_tune(Session& session);

}  // namespace nearkin::cli
