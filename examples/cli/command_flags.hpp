#pragma once

#include <span>

#include "flags.hpp"

namespace nearkin::cli {

struct CommandHelp {
  Command command;
  const char* name;
  const char* summary;
  const char* examples;
  /// Adds the flags that are the command's own.
  void (*add_flags)(const Flags& flags, Options& options);
};

[[nodiscard]] std::span<const CommandHelp> command_help();

}  // namespace nearkin::cli
