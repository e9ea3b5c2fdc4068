#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>

#include "options.hpp"

namespace nearkin::cli {

/// Where `--write-split` puts a side, "train" or "test", of a fold counted from 0.
[[nodiscard]] std::filesystem::path split_file(const Options& options, std::string_view side,
                                               std::size_t fold);

/// Before any work: refuses an output that is an input or another output, under any name, or that
/// cannot be written; and more than one input from standard input.
void check_files(const Options& options);

}  // namespace nearkin::cli
