#include "files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <system_error>
#include <vector>

#include "nearkin/io/atomic_file.hpp"

namespace nearkin::cli {
namespace {

namespace fs = std::filesystem;

struct NamedFile {
  std::string role;
  fs::path path;
};

std::vector<NamedFile> given_files(std::initializer_list<std::pair<const char*, Given>> flags) {
  std::vector<NamedFile> files;
  for (const auto& [role, path] : flags) {
    if (!path) continue;
    if (path->empty()) throw InvalidArgument{fmt::format("{} has an empty file name", role)};
    files.push_back({role, *path});
  }
  return files;
}

std::vector<NamedFile> input_files(const Options& o) {
  std::vector<NamedFile> files = given_files({{"the source", o.source},
                                              {"--test", o.test},
                                              {"--pairs", o.pairs},
                                              {"--titles", o.titles},
                                              {"--allow", o.allow},
                                              {"--deny", o.deny},
                                              {"--drop-users", o.drop_users},
                                              {"--recipe", o.recipe_file}});
  const NamedFile* piped = nullptr;
  for (NamedFile& file : files) {
    if (file.path != "-") continue;
    if (piped != nullptr) {
      throw InvalidArgument{
          fmt::format("{} and {} cannot both be standard input", piped->role, file.role)};
    }
    piped = &file;
    file.path = "/dev/stdin";
  }
  return files;
}

std::vector<NamedFile> output_files(const Options& o) {
  std::vector<NamedFile> files =
      given_files({{"-o", o.output}, {"--plot", o.plot}, {"--predictions", o.predictions}});
  for (const NamedFile& file : files) {
    if (file.path == "-" || file.path == "/dev/stdout") {
      throw InvalidArgument{file.role + " needs a file, as standard output has the report"};
    }
  }
  if (given_files({{"--write-split", o.write_split}}).empty()) return files;
  constexpr std::int64_t most_written_folds = 1000;
  const std::int64_t folds = o.folds.value_or(1);
  detail::require(folds <= most_written_folds, "--folds", folds, "at most 1000 with --write-split");
  for (std::size_t fold = 0; std::cmp_less(fold, folds); ++fold) {
    for (const char* side : {"train", "test"}) {
      files.push_back({"--write-split", split_file(o, side, fold)});
    }
  }
  return files;
}

/// A terminal, a pipe or /dev/null may well serve twice.
bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  if (fs::exists(a, ignored)) {
    return fs::is_regular_file(a, ignored) && fs::equivalent(a, b, ignored);
  }
  const fs::path place = fs::weakly_canonical(fs::absolute(a), ignored);
  return !place.empty() && place == fs::weakly_canonical(fs::absolute(b), ignored);
}

void refuse_overwrite(const NamedFile& output, const std::vector<NamedFile>& others) {
  for (const NamedFile& other : others) {
    if (!is_same_file(output.path, other.path)) continue;
    throw InvalidArgument{fmt::format("{} would overwrite {}, which is {}; name another file",
                                      output.role, other.path.string(),
                                      other.role + (other.role[0] == '-' ? "'s file" : ""))};
  }
}

}  // namespace

fs::path split_file(const Options& options, std::string_view side, std::size_t fold) {
  return fs::path{options.write_split.value_or("")} /
         (options.folds ? fmt::format("{}-{}.csv", side, fold + 1) : fmt::format("{}.csv", side));
}

void check_files(const Options& options) {
  std::vector<NamedFile> taken = input_files(options);
  const NamedFile printed{"standard output", "/dev/stdout"};
  refuse_overwrite(printed, taken);
  taken.push_back(printed);
  const std::vector<NamedFile> outputs = output_files(options);
  // First, so that a path through the new folder, such as new/../ratings.csv, leads somewhere.
  if (options.write_split) fs::create_directories(*options.write_split);
  for (const NamedFile& output : outputs) {
    refuse_overwrite(output, taken);
    taken.push_back(output);
  }
  for (const NamedFile& output : outputs) {
    // A trial that is never committed leaves nothing. A pipe would take it for the end.
    std::error_code ignored;
    if (!fs::is_other(output.path, ignored)) const AtomicFile trial{output.path};
  }
}

}  // namespace nearkin::cli
